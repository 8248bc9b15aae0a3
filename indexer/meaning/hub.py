"""Downloading a model from the Hugging Face hub, into the hub client's own cache."""

from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError

from indexer.errors import IndexerError
from indexer.meaning.layout import UnusableModelError, needed_files


def download(name: str, revision: str | None) -> tuple[Path, list[str]]:
    """The model's folder, which is named after its commit, and the files to read in it."""
    try:
        info = huggingface_hub.model_info(name, revision=revision, timeout=30)
        names = needed_files(
            [file.rfilename for file in info.siblings or []],
            lambda file: Path(huggingface_hub.hf_hub_download(name, file, revision=info.sha)),
        )
        return Path(huggingface_hub.snapshot_download(name, revision=info.sha, allow_patterns=names)), names
    except UnusableModelError:
        raise
    except Exception as error:
        raise _failure(name, error) from error


def _failure(name: str, error: Exception) -> IndexerError:
    """The client lets the errors of its HTTP library, of its storage library and of the disk through."""
    refused = isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404)
    if refused or isinstance(error, HFValidationError):
        return IndexerError(
            f"The model {name} does not exist as a folder, and the Hugging Face hub does not offer it. "
            "Check the name; for a private model, set HF_TOKEN."
        )
    cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return IndexerError(
        f"Could not download the model {name} ({cause}). Try again, or give a folder with --meaning-model DIR."
    )
