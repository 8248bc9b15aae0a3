"""Finding a model by its name or folder, and keeping it ready to run in the user's cache."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from indexer.errors import IndexerError
from indexer.io.locks import holding
from indexer.meaning.extra import require_extra
from indexer.meaning.layout import UnusableModelError, files_in, needed_files
from indexer.meaning.model_id import ModelId

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"

_FORMAT = "3"  # of a prepared folder
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def resolve(name: str | None, revision: str | None = None) -> ModelId:
    """Makes a model ready. Only the first time needs the network."""
    require_extra()
    name = os.fspath(name or DEFAULT_MODEL)
    if Path(name).is_dir() or not _HUB_NAME.fullmatch(name):
        folder = Path(os.path.expanduser(name)).resolve()  # noqa: PTH111 (Path's raises for an unknown user)
        model = ModelId(str(folder), revision or _digest(folder)[0])
    else:
        model = ModelId(name, revision or _revision_in_use(name) or _fetch(name, None))
    prepared_folder(model)
    return model


def prepared_folder(model: ModelId, download: bool = True) -> Path:
    target = _place(model)
    if model.is_folder:
        if not os.path.isdir(model.name):  # noqa: PTH112 (Path's raises where it may not look)
            raise IndexerError(
                f"The encoder's folder {model.name} does not exist on this machine. "
                "Put it at that path, or give its new place to `smartspider index --meaning-model`."
            )
        digest, names = _digest(Path(model.name))
        if digest != model.revision:
            raise IndexerError(
                f"The files in {model.name} have changed since they made this collection's vectors. "
                "Put them back, or give the folder again with --meaning-model to encode everything anew."
            )
        _prepare(model, Path(model.name), names)
    elif not target.is_dir():
        if not download:
            raise IndexerError(
                f"The model {model.name} is not on this machine. "
                "Download it with `smartspider search --meaning WORDS`, or `Searcher.fetch_encoder()` in Python."
            )
        _fetch(model.name, model.revision)
    return target


def _fetch(name: str, revision: str | None) -> str:
    from indexer.meaning.hub import download

    with _explained(name):
        folder, names = download(name, revision)
    model = ModelId(name, revision or folder.name)
    _prepare(model, folder, names)
    return model.revision


def _prepare(model: ModelId, source: Path, names: list[str]) -> None:
    target = _place(model)
    if target.is_dir():
        return
    from indexer.meaning.preparing import prepare

    draft = target.with_name(".draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with holding(target.with_name(".lock")), _explained(model.name):
            if not target.is_dir():
                shutil.rmtree(draft, ignore_errors=True)  # what a killed process left
                draft.mkdir()
                try:
                    prepare(source, names, draft)
                    draft.rename(target)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise IndexerError(
            f"Cannot prepare the model {model.name} in {target.parent} ({error.strerror or error}). "
            "Make room there, or set SMARTSPIDER_ENCODERS to another folder."
        ) from error


def _shelf(name: str) -> Path:
    from platformdirs import user_cache_path

    root = Path(os.environ.get("SMARTSPIDER_ENCODERS") or user_cache_path("smartspider") / "encoders")
    return root / _FORMAT / ("folders" if Path(name).is_absolute() else _file_name(name))


def _place(model: ModelId) -> Path:
    return _shelf(model.name) / _file_name(model.revision)


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.-]|^\.", "--", text)


def _revision_in_use(name: str) -> str | None:
    """The first that was prepared, so that a name goes on meaning the same model."""
    prepared = sorted(_shelf(name).glob("[!.]*"), key=lambda folder: folder.stat().st_mtime)
    return prepared[0].name if prepared else None


def _digest(folder: Path) -> tuple[str, list[str]]:
    from xxhash import xxh3_128

    if not folder.is_dir():
        fault = "is a file" if folder.exists() else "does not exist"
        raise IndexerError(
            f"The model {folder} {fault}. Give --meaning-model a model's folder, or its name on the hub."
        )
    digest = xxh3_128()
    try:
        with _explained(str(folder)):
            names = needed_files(files_in(folder), folder.joinpath)
        for name in names:
            digest.update(name.encode())
            with (folder / name).open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
    except OSError as error:
        raise IndexerError(f"Cannot read {error.filename} ({error.strerror}). Check its permissions.") from error
    return digest.hexdigest(), names


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnusableModelError as error:
        raise IndexerError(
            f"Cannot use the model {name}: {error}. "
            "Give --meaning-model a whole sentence-transformers model, with safetensors or ONNX weights."
        ) from error
