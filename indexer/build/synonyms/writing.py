"""Writes the synonyms: the user's, our starter list's, and LibreOffice's where it is installed.

Any word can be a key, but a synonym must be in the collection.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from indexer.analysis import tokenize
from indexer.analysis.stemming import STEMMED_LANGUAGES
from indexer.build.synonyms.formats import Rule, decode_thesaurus, mythes_senses, read_synonyms
from indexer.model.arrays import Arrays
from indexer.model.mapped import Model
from indexer.model.strings import Strings

_MOST_SYNONYMS = {"own": 32, "starter": 8, "office": 8}

FOLDERS_VARIABLE = "SMARTSPIDER_THESAURI"
# A sense with more words than this is a field of related words, not a set of synonyms.
_LARGEST_SENSE = 8
_STARTER = "starter_id.txt"


def packed_thesaurus(model: Model, own: Iterable[Rule], with_office: bool, report: Callable[[str], None]) -> Arrays:
    """A key is a phrase's tokens joined by spaces. Its value has a line a synonym: the source, then the tokens."""
    stop_words = frozenset().union(*model.stop_words.values())

    @cache
    def in_some_form(word: str) -> bool:
        terms = (model.term(word, analysis) for analysis in model.stop_words)
        return any(segment.terms.find(term) is not None for term in terms for segment in model.segments)

    def is_held(phrase: str) -> bool:
        return all(map(in_some_form, phrase.split()))

    def is_held_as_written(phrase: str) -> bool:
        # Stemming a whole thesaurus would take longer than a small build.
        return len(phrase) > 2 and phrase not in stop_words and words.issuperset(phrase.split())

    sources = {"own": _entries(own, is_held, _MOST_SYNONYMS["own"])}
    if "id" in model.stop_words:
        sources["starter"] = _entries(starter_rules(), is_held, _MOST_SYNONYMS["starter"])
    paths = [
        path for one in model.stop_words if with_office and one in STEMMED_LANGUAGES and (path := find_thesaurus(one))
    ]
    if paths:
        words = {word for segment in model.segments for word in segment.words.all()}
        rules = _installed(paths, words - stop_words, report)
        sources["office"] = _entries(rules, is_held_as_written, _MOST_SYNONYMS["office"])
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for source, entries in sources.items():
        for key, synonyms in entries.items():
            lines[key] += [f"{source} {synonym}" for synonym in synonyms]
    keys = sorted(key for key in lines if lines[key])
    values = ["\n".join(lines[key]) for key in keys]
    return Strings.packed("thesaurus.keys", keys) | Strings.packed("thesaurus.values", values)


def _installed(paths: Iterable[Path], words: set[str], report: Callable[[str], None]) -> Iterator[Rule]:
    for path in paths:
        try:
            yield from office_rules(path, words)
        except OSError as error:
            report(f"Cannot read {path} ({error.strerror}), so that thesaurus is left out.")


def _entries(rules: Iterable[Rule], is_held: Callable[[str], bool], most: int) -> dict[str, list[str]]:
    entries: defaultdict[str, list[str]] = defaultdict(list)
    for rule in rules:
        if synonyms := [phrase for phrase in _phrases(rule.synonyms) if is_held(phrase)][: most + 1]:
            for key in _phrases(rule.keys):
                entries[key] = [one for one in dict.fromkeys(entries[key] + synonyms) if one != key][:most]
    return entries


def _phrases(terms: Iterable[str]) -> list[str]:
    return [phrase for term in terms if (phrase := " ".join(tokenize(term)))]


def find_thesaurus(language: str) -> Path | None:
    for folder in _folders():
        for pattern in (f"th_{language}_*.dat", f"dict-{language}/th_{language}_*.dat"):
            try:
                if found := sorted(path for path in folder.glob(pattern) if path.is_file()):
                    return found[-1]  # en_US rather than en_AU
            except OSError:
                continue
    return None


def office_rules(path: Path, words: Container[str]) -> Iterator[Rule]:
    """From the entries of the collection's `words`: the first sense, which is the commonest, of each part of speech."""
    seen = set()
    for headword, part_of_speech, synonyms in mythes_senses(decode_thesaurus(path.read_bytes()), path.name, words):
        if (headword, part_of_speech) not in seen and len(synonyms) <= _LARGEST_SENSE:
            yield Rule([headword], synonyms)
            # The entries of other words are not read, so those words get theirs from this side.
            yield Rule([one for one in synonyms if one.lower() not in words], [headword])
        seen.add((headword, part_of_speech))


def _folders() -> list[Path]:
    if (named := os.environ.get(FOLDERS_VARIABLE)) is not None:
        return [Path(os.path.expanduser(folder)) for folder in named.split(os.pathsep) if folder]  # noqa: PTH111
    programs = [os.environ[name] for name in ("PROGRAMFILES", "PROGRAMFILES(X86)") if name in os.environ]
    return [
        Path("/usr/share/mythes"),
        Path("/usr/local/share/mythes"),
        Path("/usr/share/myspell"),
        *Path("/opt").glob("libreoffice*/share/extensions"),
        Path("/Applications/LibreOffice.app/Contents/Resources/extensions"),
        *(Path(folder, "LibreOffice", "share", "extensions") for folder in programs),
    ]


def starter_rules() -> list[Rule]:
    """The model-written list of everyday Indonesian synonyms."""
    return read_synonyms(files("indexer.build.synonyms").joinpath(_STARTER).read_bytes(), _STARTER)
