"""A build's options and the user's files, carried from one model to the next."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from indexer.build.overrides import Overrides
from indexer.build.synonyms.formats import Rule, read_synonyms
from indexer.errors import IndexerError
from indexer.model.first_format import open_folder
from indexer.model.manifest import NewerModelError, read_fields
from indexer.model.options import DEFAULT_OPTIONS, IDF_FORMULAS, IndexOptions
from indexer.model.packs import Pack, is_sound, open_pack

_LARGEST_MEGABYTES = 100


class Choices(NamedTuple):
    options: IndexOptions
    synonyms: list[Rule]
    overrides: Overrides
    copies: dict[str, bytes]  # by their names in the model

    def for_manifest(self) -> dict[str, Any]:
        options = self.options._replace(meaning_model=None)  # The vectors name their own encoder.
        changed = zip(options._fields, options, DEFAULT_OPTIONS, strict=True)
        return {"idf": self.options.idf} | {name: value for name, value, usual in changed if value != usual}


def choose(given: IndexOptions, root: Path, report: Callable[[str], None]) -> Choices:
    """A remembered file is read again, so that edits count. Once it is gone, the model's copy serves."""
    remembered, fields = _remembered(root)
    options = given.over(remembered).over(DEFAULT_OPTIONS)
    copies: dict[str, bytes] = {}

    def content_of(option: str, number: int, path: str) -> bytes:
        name = f"{option}.{number}.copy"
        if getattr(given, option) is not None or os.path.isfile(path):  # noqa: PTH113
            copies[name] = _read(Path(path), option)
            return copies[name]
        try:
            copies[name] = _stored_copy(root, fields, name)
        except (OSError, ValueError, KeyError, TypeError):
            raise IndexerError(
                f"{path} and the model's copy are gone. Give --{option} FILE, or --{option} none."
            ) from None
        report(f"{path} is gone, so the model's copy is used. `--{option} none` forgets it.")
        return copies[name]

    synonyms = [
        rule
        for number, path in enumerate(options.synonyms or ())
        for rule in read_synonyms(content_of("synonyms", number, path), path)
    ]
    path = options.overrides
    overrides = Overrides.read(content_of("overrides", 0, path), path) if path else Overrides()
    whole_paths = options._replace(
        synonyms=tuple(str(Path(one).absolute()) for one in options.synonyms or ()),
        overrides=path and str(Path(path).absolute()),
    )
    return Choices(whole_paths, synonyms, overrides, copies)


def _read(path: Path, option: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read((_LARGEST_MEGABYTES << 20) + 1)
    except OSError as error:
        raise IndexerError(f"Cannot read {path} ({error.strerror}). Check the file given to --{option}.") from error
    if len(content) > _LARGEST_MEGABYTES << 20:
        raise IndexerError(f"{path} is larger than {_LARGEST_MEGABYTES} MB. Give --{option} a smaller file.")
    return content


def _stored_copy(root: Path, fields: dict[str, Any], name: str) -> bytes:
    if "folder" in fields:
        return open_folder(root, fields).arrays[name].tobytes()
    arrays = open_pack(root, pack := Pack(*fields["packs"]["choices"]))
    if not is_sound(root, pack):
        raise ValueError(f"{pack.name} has changed")
    return arrays[name].tobytes()


def _remembered(root: Path) -> tuple[IndexOptions, dict[str, Any]]:
    try:
        fields = read_fields(root)
        stored = dict(fields["options"])
        options = IndexOptions(
            idf=stored["idf"] if stored.get("idf") in IDF_FORMULAS else None,
            synonyms=tuple(map(str, stored.get("synonyms", ()))),
            overrides=str(stored.get("overrides", "")),
            office_thesauri=bool(stored.get("office_thesauri", True)),
            meaning=stored.get("meaning"),
        )
    except NewerModelError:
        raise
    except (IndexerError, KeyError, TypeError, ValueError):
        return IndexOptions(), {}  # There is no model yet, or a damaged one that this build replaces.
    return options, fields
