"""Texts as the ids of a model's tokens."""

import json
import shutil
import sqlite3
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

_WHOLE, _PIECES = "tokenizer.json", "pieces.sqlite"
_SHORT = 300  # characters
_FIRST_TEXTS = 6


class Tokens:
    """A multilingual vocabulary takes a second to compile, which one search should not wait for. So each of the
    first few short texts gets a tokenizer of only the pieces that occur in it, which splits it the same way."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._small_ones_left = _FIRST_TEXTS if (folder / _PIECES).exists() else 0

    def ids(self, text: str) -> list[int]:
        """Without the marks that stand around a text."""
        if self._small_ones_left > 0 and len(text) <= _SHORT:
            self._small_ones_left -= 1
            return self._from_pieces(text)
        self._small_ones_left = 0
        return _plain_ids(self._whole, text)

    def marks(self) -> tuple[list[int], list[int]]:
        """The ids that stand before every text, and after it."""
        plain = _plain_ids(self._whole, "a")
        marked = self._whole.encode("a", padding=None, truncation=None).ids
        start = marked.index(plain[0])
        return marked[:start], marked[start + len(plain) :]

    @cached_property
    def _whole(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(self._folder / _WHOLE).compile()

    @cached_property
    def _outline(self) -> dict[str, Any]:
        outline: dict[str, Any] = json.loads(self._rows("SELECT json FROM outline")[0][0])
        return outline

    @cached_property
    def _speller(self) -> Any:
        """It knows only single characters, so it shows a text as the model's vocabulary meets it."""
        letters = [(letter, 0, -1.0) for letter in self._outline["letters"]]
        return self._compile(letters, [])[0]

    def _from_pieces(self, text: str) -> list[int]:
        spelled = "".join(self._speller.tokenize(text, add_special_tokens=False))
        sizes = range(1, self._outline["longest"] + 1)
        parts = json.dumps(list({spelled[start : start + size] for start in range(len(spelled)) for size in sizes}))
        occurring = "piece IN (SELECT value FROM json_each(?))"
        pieces = self._rows(f"SELECT piece, id, score FROM pieces WHERE {occurring} ORDER BY id", parts)
        merges = self._rows(f"SELECT head, tail FROM merges WHERE {occurring} ORDER BY rank", parts)
        tokenizer, true_ids = self._compile(pieces, merges)
        return [true_ids[number] for number in _plain_ids(tokenizer, text)]

    def _compile(self, pieces: list[Any], merges: list[Any]) -> tuple[Any, list[int]]:
        from tokenizers import Tokenizer

        known = {piece: (number, score) for piece, number, score in [*pieces, *self._outline["always"]]}
        places = {piece: place for place, piece in enumerate(known)}
        description = self._outline["tokenizer"]
        model: dict[str, Any]
        if description["model"]["type"] == "BPE":
            model = {"vocab": places, "merges": merges}
        else:
            vocabulary = [(piece, score) for piece, (_, score) in known.items()]
            model = {"vocab": vocabulary, "unk_id": places[self._outline["unknown"]]}
        added = [token | {"id": places[token["content"]]} for token in description["added_tokens"]]
        small = description | {"model": description["model"] | model, "added_tokens": added}
        return Tokenizer.from_str(json.dumps(small)).compile(), [number for number, _ in known.values()]

    def _rows(self, query: str, *values: str) -> list[Any]:
        address = f"{(self._folder / _PIECES).absolute().as_uri()}?immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as connection:
            return connection.execute(query, values).fetchall()


def _plain_ids(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids)


def write_tokens(source: Path, folder: Path) -> None:
    shutil.copyfile(source, folder / _WHOLE)
    description = json.loads(source.read_bytes())
    model = description["model"]
    if any(model.get(key) for key in ("byte_fallback", "continuing_subword_prefix", "end_of_word_suffix")):
        return  # its pieces are not parts of the text
    if model.get("type") == "Unigram" and model.get("unk_id") is not None:
        pieces = [(piece, number, score) for number, (piece, score) in enumerate(model.pop("vocab"))]
        unknown = pieces[model["unk_id"]][0]
    elif model.get("type") == "BPE":
        pieces = [(piece, number, 0.0) for piece, number in model.pop("vocab").items()]
        unknown = model.get("unk_token")
    else:
        return
    merges = [merge.split(" ") if isinstance(merge, str) else merge for merge in model.pop("merges", [])]
    added = {token["content"]: token["id"] for token in description.setdefault("added_tokens", [])}
    rarest = min(pieces, key=lambda piece: piece[2])[0]  # it sets the score of an unknown character
    always = [(piece, number, 0.0) for piece, number in added.items()]
    outline = {
        "tokenizer": description | {"post_processor": None, "padding": None, "truncation": None},
        "always": always + [piece for piece in pieces if piece[0] in (unknown, rarest) or piece[0] in added],
        "unknown": unknown,
        "letters": "".join(sorted({letter for piece, _, _ in pieces for letter in piece})),
        "longest": max(len(piece) for piece, _, _ in pieces),
    }
    with closing(sqlite3.connect(folder / _PIECES)) as connection, connection:
        connection.executescript("""
            CREATE TABLE outline (json);
            CREATE TABLE pieces (piece PRIMARY KEY, id, score) WITHOUT ROWID;
            CREATE TABLE merges (piece, rank, head, tail, PRIMARY KEY (piece, rank)) WITHOUT ROWID;
        """)
        connection.execute("INSERT INTO outline VALUES (?)", [json.dumps(outline)])
        connection.executemany("INSERT OR REPLACE INTO pieces VALUES (?, ?, ?)", sorted(pieces))
        rows = sorted((head + tail, rank, head, tail) for rank, (head, tail) in enumerate(merges))
        connection.executemany("INSERT INTO merges VALUES (?, ?, ?, ?)", rows)
