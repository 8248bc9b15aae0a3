"""The manifest names the packs that make up the current model, and the articles that are deleted from them."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from indexer.analysis.versions import ANALYSIS_VERSION, FIRST_VERSION
from indexer.errors import IndexerError

# Raise this whenever the files change in a way that an older reader would get wrong.
FORMAT_VERSION = 2
MANIFEST_NAME = "manifest.json"
VECTORIZER_NAME = "vectorizer.joblib"


class Manifest(NamedTuple):
    format_version: int
    analysis_version: int
    built_at: str
    collection: str
    changes: int
    options: dict[str, Any]
    documents: int
    languages: dict[str, int]  # articles by language, the main one first; "" is unknown
    stop_words: dict[str, list[str]]  # by analysis, for those in use, the main one first
    vector_stop_words: dict[str, list[str]]  # the same for the TF-IDF model
    stems: dict[str, dict[str, str]]  # the user's overrides, by analysis
    rules: str  # a digest of all that turns text into terms; segments are kept only while it stays the same
    segments: list[list[Any]]  # each one's pack, as its fields
    deleted: dict[str, str]  # by a segment's name: a bit for each of its documents, in base64
    packs: dict[str, list[Any]]  # the others, by kind
    vectorizer: int | None  # the checksum of the saved one; None while it is out of date
    meaning: dict[str, Any] | None = None  # the passages' vectors, as the fields of a VectorSet
    spare_meaning: dict[str, Any] | None = None  # those that are not searched: turned off, or of an encoder to come


class NewerModelError(IndexerError):
    def __init__(self, root: Path) -> None:
        super().__init__(
            f"The model in {root} was built by a newer release. "
            "Upgrade SmartSpider, or delete that folder and run `smartspider index`."
        )


class OlderModelError(IndexerError):
    def __init__(self, root: Path) -> None:
        super().__init__(f"The model in {root} is from an older release. Run `smartspider index` beside its database.")


class DamagedModelError(IndexerError):
    def __init__(self, root: Path, cause: object) -> None:
        super().__init__(f"The model in {root} is damaged ({cause}). Run `smartspider index` to build it again.")


def read_fields(root: Path) -> dict[str, Any]:
    """The manifest of this release or an older one, as plain JSON."""
    try:
        fields: dict[str, Any] = json.loads((root / MANIFEST_NAME).read_bytes())
        if fields["format_version"] > FORMAT_VERSION or fields["analysis_version"] > ANALYSIS_VERSION:
            raise NewerModelError(root)
    except (FileNotFoundError, NotADirectoryError):
        raise IndexerError(f"There is no model in {root}. Run `smartspider index` first, or give --data DIR.") from None
    except OSError as error:
        raise IndexerError(f"Cannot read the model in {root} ({error.strerror}). Check its permissions.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedModelError(root, f"{MANIFEST_NAME} is unreadable") from error
    return fields


def manifest_from(fields: dict[str, Any], root: Path) -> Manifest:
    """Of a model that this release can search."""
    if fields["format_version"] < 1 or fields["analysis_version"] < FIRST_VERSION:
        raise OlderModelError(root)
    if fields["format_version"] == 1:
        fields = {"stems": {}, "rules": "", "segments": [], "deleted": {}, "packs": {}, "vectorizer": None} | fields
    fields = Manifest._field_defaults | fields
    try:
        return Manifest._make(fields[name] for name in Manifest._fields)
    except KeyError as error:
        raise DamagedModelError(root, f"{MANIFEST_NAME} is incomplete") from error
