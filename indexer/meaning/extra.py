"""Whether the libraries of the `meaning` extra are installed."""

from importlib.util import find_spec

from indexer.errors import IndexerError

_LIBRARIES = ("huggingface_hub", "ml_dtypes", "numkong", "onnx", "onnxruntime", "safetensors", "tokenizers", "usearch")


def has_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def require_extra() -> None:
    if not has_extra():
        raise IndexerError('--meaning needs an extra; in the project\'s folder, run: pip install ".[meaning]"')
