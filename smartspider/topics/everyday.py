"""The everyday words of a text, which say what language it is in and nothing of its subject.

Languages are told from the words themselves, as a page may be wrongly labelled or hold several.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from statistics import mode
from typing import NamedTuple

from indexer.analysis import stop_words, tokenize

_FEWEST_SIGNS = 3  # distinct everyday words
_FEWEST_SIGNS_OF_ANOTHER = 5  # the lists overlap with each other's ordinary words
_LONG = 80  # distinct words
_SAME_AS = {"ms": "id"}

# Model-written lists of words that suit any subject. Unlike stop words they can be searched for, but mark no topic.
_ENGLISH = """
    able according actually add ago allow appear ask available away back bad became become began begin believe best
    better big billion bring brought call came case certain change clear come common consider continue course current
    day describe different done early easy eight end enough especially example fact far feel felt final find first five
    follow found four full gave general get give given go goes gone good got great half happen help high hour hundred
    idea important include increase instead keep kept kind knew know known large larger largest last late later
    least leave led left less let like likely little long longer look lot low made main make maybe mean million month
    move near nearly need never new next nine now number often old one open part particular people perhaps place please
    point possible probably provide put read real really reason recent remain result right said saw say second see seem
    seen set seven several short show similar simple simply six small smaller sometimes soon start still sure take taken
    tell ten thing think third thought thousand three time today together told tomorrow took top try turn two type
    typically use usually various want way week well went whole year yes yesterday
    monday tuesday wednesday thursday friday saturday sunday
    january february april june july august september october november december
"""

_INDONESIAN = """
    akhir akhirnya awal baca bagian baik banyak baru berada berbagai berdasarkan berhasil berikut berkata berlangsung
    bersama besar besok biasa biasanya buat bulan cara cukup datang delapan depan diberikan diketahui dikutip dilakukan
    dilansir dua empat enam hari hasil ingin jam jelas jelasnya juta jumlah kali kata katanya kecil kedua kembali
    kemarin ketiga kini kurang lama langsung lanjut lewat lihat lima malam masuk melakukan melihat membawa memberi
    memberikan membuat memiliki mencapai mendapat mendapatkan mengaku mengalami mengatakan menggunakan mengungkapkan
    menjelaskan menunjukkan menuturkan menyatakan menyebut menyebutkan miliar minggu mulai naik nanti orang pagi pekan
    penting perlu persen pertama pukul punya ribu salah sama satu sebanyak sebelumnya sebesar segera sejumlah sekarang
    sekitar sembilan sendiri sepuluh sering siang sore tahu tahun tampak tengah terakhir tercatat terjadi terkait
    terlihat termasuk terus tiga tinggi triliun tujuh turun tutur tuturnya ucap ucapnya ujar ujarnya ungkap usai waktu
    senin selasa rabu kamis jumat sabtu ahad januari februari maret april mei juni juli agustus september oktober
    november desember
"""

_ENDINGS = ("", "s", "es", "d", "ed", "ing", "ly")
_OWN_LISTS = {
    "en": frozenset(
        root + ending
        for word in _ENGLISH.split()
        for ending in _ENDINGS
        for root in [word.removesuffix("e"), word]
        if root == word or ending == "ing"
    ),
    "id": frozenset(_INDONESIAN.split()),
}


class Wording(NamedTuple):
    language: str | None  # the main one, unless there are too few signs
    words: list[str]  # those that are not everyday words

    def language_or(self, usual: str | None) -> str | None:
        """A long text without signs is in a language that has no list."""
        return self.language or (usual if len(set(self.words)) < _LONG else None)


def read_wording(words: Sequence[str]) -> Wording:
    languages: list[str] = []
    signs = _signs()
    unexplained = {word for word in words if word in signs}
    while counts := Counter(language for word in unexplained for language in signs[word]):
        language = min(counts, key=lambda one: (-counts[one], one not in _OWN_LISTS, one))
        if counts[language] < (_FEWEST_SIGNS_OF_ANOTHER if languages else _FEWEST_SIGNS):
            break
        languages.append(language)
        unexplained = {word for word in unexplained if language not in signs[word]}
    for language in {*_OWN_LISTS, *languages}:
        common = everyday_words(language)
        words = [word for word in words if word not in common]
    return Wording(languages[0] if languages else None, list(words))


def languages_of(pages: Sequence[Wording]) -> list[str | None]:
    """A page that is too short to show its language is taken to be in the commonest one."""
    usual = commonest_language(pages)
    return [page.language_or(usual) for page in pages]


def commonest_language(pages: Sequence[Wording]) -> str | None:
    return mode([page.language for page in pages if page.language] or [None])


@cache
def everyday_words(language: str) -> frozenset[str]:
    """The library's English list holds many words with a subject (fire, web, world), so ours come first."""
    return stop_words(language) | _OWN_LISTS[language] if language in _OWN_LISTS else _listed(language)


def _listed(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(tokens[0] for entry in stopwordsiso.stopwords(language) if len(tokens := tokenize(entry)) == 1)


@cache
def _signs() -> dict[str, set[str]]:
    """The languages in which each word is an everyday one."""
    import stopwordsiso

    signs = defaultdict(set)
    for language in stopwordsiso.langs():
        own = everyday_words(language)
        # The English list also has every country's two letters, which are words in other languages.
        for word in own.union(word for word in _listed(language) if len(word) > 3):
            signs[word].add(_SAME_AS.get(language, language))
    return dict(signs)
