"""The forms under which a thesaurus may list a word.

Sharing a stem is not enough: hospitality is not hospital, and Bekasi is not bekas. The stem only vets each guess.
"""

import re
from collections.abc import Iterable

from indexer.query.words import Reading

_ENGLISH_ENDINGS = (
    *(("'s", ""), ("ies", "y"), ("s", ""), ("es", "")),
    *(("ied", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    *(("y", "ies"), ("", "s"), ("", "es")),  # A list may give the plural.
)
_DOUBLED = re.compile(r"(.+(.))\2(?:ed|ing)")
_CLITICS = re.compile(r"(.{3,}?)2?(?:nya|ku|mu)?(?:lah|kah|pun)?")
# What meN- becomes before a root, and how many of the root's letters it swallows.
_NASALS = (
    (r"per|pr|[bfv]", "mem", 0),
    (r"p", "mem", 1),
    (r"tr|s[^aeiou]|[cdjz]", "men", 0),
    (r"t", "men", 1),
    (r"s", "meny", 1),
    (r"k[^aeiou]|[aeiough]", "meng", 0),
    (r"k", "meng", 1),
    (r"", "me", 0),
)


def other_forms(word: str, readings: Iterable[Reading], roots: bool = True) -> list[str]:
    """The likeliest first; some are not words. `roots` lack the Indonesian prefix, and may mean something else."""
    forms = []
    for reading in readings:
        if reading.analysis == "en":
            forms += _english(word, reading.stem)
        elif reading.analysis == "id" and reading.stem != word:
            prefixes = (word[:2], "me") if word.startswith("di") else (word[:2],)
            forms += [form for form in _indonesian(word, reading.stem) if roots or form.startswith(prefixes)]
    return [form for form in dict.fromkeys(forms) if form != word]


def _english(word: str, stem: str) -> list[str]:
    forms = [word.removesuffix(old) + new for old, new in _ENGLISH_ENDINGS if word.endswith(old)]
    if doubled := _DOUBLED.fullmatch(word):
        forms.append(doubled[1])
    # Snowball writes city as citi. A short stem would end in e if the word did: cars is not cares.
    beginnings = (stem, re.sub("i$", "y", stem))
    return [one for one in forms if one.startswith(beginnings) and (len(stem) > 3 or not one.startswith(stem + "e"))]


def _indonesian(word: str, stem: str) -> list[str]:
    parts = _CLITICS.fullmatch(word)
    bare = parts[1] if parts and stem[1:] in parts[1] else word
    forms = [bare]
    if bare.startswith("di") and stem in bare[2:]:
        forms += [_active(bare[2:]), bare[2:]]
    elif bare.startswith("me"):
        verbs = [f"{prefix}{stem}{suffix}" for prefix in ("", "per") for suffix in ("", "kan", "i")]
        forms += [form for verb in verbs if _active(verb) == bare for form in (verb, f"di{verb}")]
    elif bare in (f"ber{stem}", f"ter{stem}"):
        forms.append(stem)
    return forms


def _active(verb: str) -> str:
    return next(prefix + verb[swallowed:] for start, prefix, swallowed in _NASALS if re.match(start, verb))
