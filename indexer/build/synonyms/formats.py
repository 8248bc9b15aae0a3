"""Reads Solr's comma lists, MyThes and Open Multilingual Wordnet files. The content tells which it is."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from indexer.errors import IndexerError
from indexer.io.decoding import decode_text

_MYTHES_START = re.compile(r"\s*(?:([\w-]+)[ \t]*\n\s*)?[^|\n]*\|\d+[ \t]*\n\s*[^|,\n]*\|")
_MYTHES_ANTONYMS = re.compile(r"\W*ant(?:[oó]n[iy]m\w*)?\b", re.IGNORECASE)
_MYTHES_NO_SYNONYM = re.compile(r"\((?:ant[oó]n[iy]m|generic|related|oberbegriff)", re.IGNORECASE)
_REMARK = re.compile(r"\([^)]*\)")
_WORDNET_LINE = re.compile(r"\b\d{8}-[nvarsx]\b", re.IGNORECASE)
_WORDNET_LEMMA = re.compile(r'(?im)^[ "]*(\d{8}-[nvarsx])[\t,; "]+(?:[\w-]+:)?lemma[\t,; "]+([^\t\n]+)')
# An escaped mark is punctuation inside a term, which the tokeniser would drop; only c\# must keep it.
_ESCAPED_SEPARATOR = re.compile(r"\\[\\,;=>]|(?<!\w)\\#")
_COMMENT_OR_BOOST = re.compile(r'(?:^|[\s"])#.*|\|\d*\.?\d+')
_SEPARATOR = re.compile(r"[,;\t]")
_OTHER_FILE = re.compile(r'\s*(?:[{<]|\[\s*["\[{]|%PDF|[\w-]+\n\d+\n)')  # The last is a MyThes .idx file.


class Rule(NamedTuple):
    """A search for any of `keys` may match any of `synonyms`."""

    keys: Sequence[str]
    synonyms: Sequence[str]


class Sense(NamedTuple):
    headword: str
    part_of_speech: str
    synonyms: list[str]


def read_synonyms(content: bytes, name: str) -> list[Rule]:
    text = decode_thesaurus(content)
    rules: Iterable[Rule]
    if "\0" in text or _OTHER_FILE.match(text):
        rules = []
    elif _MYTHES_START.match(text):
        rules = (Rule([sense.headword], sense.synonyms) for sense in mythes_senses(text, name))
    elif _WORDNET_LINE.search(text):
        rules = _wordnet_rules(text)
    else:
        rules = _solr_rules(text, name)
    if found := [rule for rule in rules if len({*rule.keys, *rule.synonyms}) > 1]:
        return found
    raise IndexerError(
        f"{name} holds no synonyms. Give a text file with lines like `car, automobile`, "
        "a MyThes .dat file or an Open Multilingual Wordnet .tab file."
    )


def decode_thesaurus(content: bytes) -> str:
    """MyThes names its encoding in the first line, which stays behind when an editor saves the file as Unicode."""
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        if named := re.match(rb"(?:microsoft-)?([\w-]*\d[\w-]*)[ \t]*\r?\n", content):
            with suppress(LookupError, ValueError):
                content = content.decode(named[1].decode()).encode()
    return decode_text(content)


def mythes_senses(text: str, name: str, wanted: Container[str] | None = None) -> Iterator[Sense]:
    """An entry is `word|2` and then a line a sense, `(noun)|synonym|other (antonym)`. Miscounts are common."""
    headword, is_wanted = None, False
    for number, line in enumerate(text.split("\n"), 1):
        first, bar, rest = line.partition("|")
        if rest.strip().isdecimal() and first[:1] not in "([-":
            headword = first.strip()
            is_wanted = wanted is None or headword.lower() in wanted
        elif is_wanted and headword and line.strip():
            if not bar and not line.lstrip().startswith(("#", "(", "[")) and wanted is None:
                raise IndexerError(f"{name}, line {number}: a MyThes line needs a `|`. Mend or delete that line.")
            if not _MYTHES_ANTONYMS.match(first):
                kept = (_REMARK.sub("", one).strip() for one in rest.split("|") if not _MYTHES_NO_SYNONYM.search(one))
                yield Sense(_REMARK.sub("", headword), first, [one for one in kept if one])


def _wordnet_rules(text: str) -> Iterator[Rule]:
    synsets = defaultdict(list)
    for synset, lemma in _WORDNET_LEMMA.findall(text):
        synsets[synset.lower()].append(_REMARK.sub("", lemma))
    return (Rule(lemmas, lemmas) for lemmas in synsets.values())


def _solr_rules(text: str, name: str) -> Iterator[Rule]:
    for number, line in enumerate(text.split("\n"), 1):
        plain = _COMMENT_OR_BOOST.sub("", _ESCAPED_SEPARATOR.sub("_", line)).replace("\\", "")
        sides = [[term for one in _SEPARATOR.split(side) if (term := one.strip(' "'))] for side in plain.split("=>")]
        if len(sides) > 2 or (len(sides) == 2 and not all(sides)):
            raise IndexerError(f"{name}, line {number}: write one `=>` with words on both sides, as in `tv => telly`.")
        yield Rule(sides[0], sides[-1])
