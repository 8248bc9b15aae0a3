"""Writes the synonyms of words and phrases. Any word can be a key, but a synonym must be in the collection."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from indexer.analysis import tokenize
from indexer.analysis.stemming import STEMMED_LANGUAGES
from indexer.build.lexicon import Lexicon
from indexer.build.synonyms.formats import Rule
from indexer.build.synonyms.ready_made import find_thesaurus, office_rules, starter_rules
from indexer.model.arrays import ArrayWriter, StringTable

_MOST_SYNONYMS = {"own": 32, "starter": 8, "office": 8}


def write_thesaurus(
    own: Iterable[Rule],
    with_office: bool,
    words: set[str],
    lexicon: Lexicon,
    output: ArrayWriter,
    report: Callable[[str], None],
) -> None:
    """A key is a phrase's tokens joined by spaces. Its value has a line a synonym: the source, then the tokens."""
    starts = output.read("terms.starts", 0, lexicon.term_count + 1)
    terms = StringTable({"terms.starts": starts, "terms.utf8": output.read("terms.utf8", 0, int(starts[-1]))}, "terms")
    stop_words = frozenset().union(*lexicon.stop_words.values())

    @cache
    def in_some_form(word: str) -> bool:
        return word in words or any(terms.find(lexicon.term_of(word, one)) is not None for one in lexicon.stop_words)

    def is_held(phrase: str) -> bool:
        return all(map(in_some_form, phrase.split()))

    def is_held_as_written(phrase: str) -> bool:
        # Stemming a whole thesaurus would take longer than a small build.
        return len(phrase) > 2 and phrase not in stop_words and words.issuperset(phrase.split())

    sources = {"own": _entries(own, is_held, _MOST_SYNONYMS["own"])}
    if "id" in lexicon.stop_words:
        sources["starter"] = _entries(starter_rules(), is_held, _MOST_SYNONYMS["starter"])
    if with_office:
        rules = _installed(lexicon.stop_words, words - stop_words, report)
        sources["office"] = _entries(rules, is_held_as_written, _MOST_SYNONYMS["office"])
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for source, entries in sources.items():
        for key, synonyms in entries.items():
            lines[key] += [f"{source} {synonym}" for synonym in synonyms]
    keys = sorted(key for key in lines if lines[key])
    output.append_strings("thesaurus.keys", [key.encode() for key in keys])
    output.append_strings("thesaurus.values", ["\n".join(lines[key]).encode() for key in keys])


def _installed(analyses: Iterable[str], words: set[str], report: Callable[[str], None]) -> Iterator[Rule]:
    for language in analyses:
        if language in STEMMED_LANGUAGES and (path := find_thesaurus(language)):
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
