"""Writes the synonyms of words and phrases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from indexer.analysis import tokenize
from indexer.model.arrays import ArrayWriter


def write_thesaurus(groups: Iterable[Sequence[str]], output: ArrayWriter) -> None:
    """A key is a phrase's tokens joined by spaces. Its value has a line a synonym: the source, then the tokens."""
    entries: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for group in groups:
        phrases = [phrase for term in group if (phrase := " ".join(tokenize(term)))]
        for phrase in phrases:
            entries[phrase] |= {f"own {other}": None for other in phrases if other != phrase}
    keys = sorted(key for key in entries if entries[key])
    output.append_strings("thesaurus.keys", [key.encode() for key in keys])
    output.append_strings("thesaurus.values", ["\n".join(entries[key]).encode() for key in keys])
