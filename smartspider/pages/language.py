"""Which language a text is in. Function words settle most pages; py3langid, slow to load, takes the rest."""

import re
from collections.abc import Sequence

from smartspider.pages.language_model import language_model


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Model-written lists of words that are frequent in one language and rare in the others.
_FUNCTION_WORDS = {
    "en": _words(
        "the and of to that with for this from are was were have has had been which they their would you your not"
        " its it is be by or but when what how can will there about"
    ),
    "id": _words(
        "yang dan di dengan untuk dari ini itu tidak dalam pada akan adalah ke juga oleh atau sudah telah karena bisa"
        " dapat mereka kami kita saya anda tersebut sebagai saat bahwa lebih menjadi belum sering tetap agar harus"
    ),
    "de": _words("der die und das ist nicht mit von den für auf sich ein eine auch wird dem zu sie werden oder im"),
    "nl": _words("het een van niet zijn voor met op dat ook aan wordt bij naar maar deze worden uit"),
    "fr": _words("les des est une dans pour qui pas sur avec du au sont vous cette et aux nous ce"),
}
_ALL_FUNCTION_WORDS = frozenset[str]().union(*_FUNCTION_WORDS.values())
_SCRIPTS = {
    "ja": re.compile("[\u3041-\u30ff]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "th": re.compile("[\u0e01-\u0e5b]"),
    "el": re.compile("[\u0386-\u03ce]"),
}
_MALAY_ONLY = _words(
    "kerana bahawa sahaja iaitu mahu berbeza kakitangan syarikat universiti kualiti aktiviti wang peratus sebarang"
    " semasa berkenaan selepas pelbagai maklumat datuk ahad isnin khamis jumaat ogos disember julai mesyuarat"
)
_INDONESIAN_ONLY = _words(
    "karena bahwa saja yaitu mau berbeda bisa uang persen kualitas aktivitas pemerintah informasi"
)
_OLD_CODES = {"in": "id", "iw": "he", "nb": "no", "ind": "id", "eng": "en", "fil": "tl"}
_VARIETIES = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "pcm": "en", "ms": "id"}
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_PIECE = 300
_HINT_ODDS = 4
_TERMS_ODDS = 3


def detect_language(text: str, hint: str | None = None, *, quick: bool = False) -> str | None:
    """An ISO 639-1 code. Where the text is too short to tell, the hint (such as "en-GB"); failing that, None.

    With `quick` the statistical model is not asked.
    """
    hint = _code(hint)
    sample = _sample(text)
    words = _WORD.findall(sample.lower())
    if not words:
        return hint
    language = _by_function_words(words, hint) or _by_script(sample) or (None if quick else _by_model(sample, hint))
    if language == "id":
        # The two share most of their words, and the model often takes Indonesian for Malay.
        malay = len(_MALAY_ONLY.intersection(words)) - len(_INDONESIAN_ONLY.intersection(words))
        if malay >= (0 if hint == "ms" else 2):
            return "ms"
    return language or hint


def _code(hint: str | None) -> str | None:
    code = re.split(r"[-_,\s]", (hint or "").strip().lower())[0]
    code = _OLD_CODES.get(code, code)
    return code if re.fullmatch("[a-z]{2}", code) else None


def _sample(text: str) -> str:
    """Pieces from three places, since an opening may be an abstract or a notice in another language."""
    if len(text) <= 3 * _SAMPLE_PIECE:
        return text
    return " ".join(text[start : start + _SAMPLE_PIECE] for start in (0, len(text) // 3, 2 * len(text) // 3))


def _by_function_words(words: list[str], hint: str | None) -> str | None:
    known_words = [word for word in words if word in _ALL_FUNCTION_WORDS]
    found = {name: [word for word in known_words if word in known] for name, known in _FUNCTION_WORDS.items()}
    language = max(found, key=lambda name: len(found[name]))
    hits = found[language]
    # Less evidence will do where it bears out what the page declares.
    kinds, density = (min(3, 1 + len(words) // 10), 0.05) if language == hint else (5, 0.12)
    enough = len(set(hits)) >= kinds and len(hits) >= density * len(words)
    return language if enough and len(hits) >= 0.65 * len(known_words) else None


def _by_script(sample: str) -> str | None:
    if sample.isascii():
        return None
    return next((name for name, script in _SCRIPTS.items() if len(script.findall(sample)) > 0.25 * len(sample)), None)


def _by_model(sample: str, hint: str | None) -> str | None:
    odds: dict[str, float] = {}
    for label, probability in language_model().rank(sample)[:20]:
        label = _VARIETIES.get(label, label)
        odds[label] = odds.get(label, 0.0) + probability
    # A few words fit many of the model's 140 languages: lean to those that are likely here.
    words = set(_WORD.findall(sample.lower()))
    for language in ("en", "id"):
        if language in odds:
            odds[language] *= 2 ** min(1 + len(_FUNCTION_WORDS[language] & words), 3)
    expected = _VARIETIES.get(hint or "", hint)
    if expected in odds:
        odds[expected] *= _HINT_ODDS
    best = max(odds, key=odds.__getitem__)
    share_needed = 0.8 if len(words) < 5 and sample.isascii() else 0.5
    return best if len(best) == 2 and odds[best] >= share_needed * sum(odds.values()) else None


def language_of_terms(terms: Sequence[str]) -> str | None:
    """A few keywords fit many languages, but often still tell English from Indonesian."""
    text = ", ".join(terms)
    if language := detect_language(text):
        return language
    odds = dict(language_model().rank(text))
    (less, _), (more, language) = sorted([(odds["en"], "en"), (odds["id"] + odds["ms"], "id")])
    return language if more >= max(_TERMS_ODDS * less, max(odds.values()) / _TERMS_ODDS) else None
