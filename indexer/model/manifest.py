"""The manifest names a model's current folder and describes every file in it."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from indexer.analysis.versions import FIRST_VERSION
from indexer.errors import IndexerError

# Raise this whenever the files change in a way that an older reader would get wrong.
FORMAT_VERSION = 1
MANIFEST_NAME = "manifest.json"
VECTORIZER_NAME = "vectorizer.joblib"
FOLDER_PATTERN = re.compile(r"build-[0-9a-f]{12}")


class FileEntry(NamedTuple):
    dtype: str
    size: int
    checksum: int


class Manifest(NamedTuple):
    format_version: int
    analysis_version: int
    folder: str
    built_at: str
    collection: str
    changes: int
    options: dict[str, Any]
    documents: int
    languages: dict[str, int]  # articles by language, the main one first; "" is unknown
    stop_words: dict[str, list[str]]  # by analysis, for those in use, the main one first
    vector_stop_words: dict[str, list[str]]  # the same for the TF-IDF model
    stems: dict[str, dict[str, str]]  # the user's overrides, by analysis
    average_length: float
    files: dict[str, FileEntry]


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
        if fields["format_version"] > FORMAT_VERSION:
            raise NewerModelError(root)
    except (FileNotFoundError, NotADirectoryError):
        raise IndexerError(f"There is no model in {root}. Run `smartspider index` first, or give --data DIR.") from None
    except OSError as error:
        raise IndexerError(f"Cannot read the model in {root} ({error.strerror}). Check its permissions.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedModelError(root, f"{MANIFEST_NAME} is unreadable") from error
    return fields


def read_manifest(root: Path, analysis_version: int) -> Manifest:
    """The manifest of a model that this release can search."""
    fields = read_fields(root)
    try:
        if fields["analysis_version"] > analysis_version:
            raise NewerModelError(root)
        if fields["format_version"] != FORMAT_VERSION or fields["analysis_version"] < FIRST_VERSION:
            raise OlderModelError(root)
        if not FOLDER_PATTERN.fullmatch(fields["folder"]):
            raise ValueError(fields["folder"])
        fields.setdefault("stems", {})
        fields["files"] = {name: FileEntry(*entry) for name, entry in fields["files"].items()}
        return Manifest._make(fields[name] for name in Manifest._fields)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedModelError(root, f"{MANIFEST_NAME} is incomplete") from error
