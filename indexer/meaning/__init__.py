"""Texts as vectors of their meaning. Importing this is light, and works without the `meaning` extra."""

from indexer.meaning.cache import DEFAULT_MODEL, resolve
from indexer.meaning.encoder import Encoder, load_encoder
from indexer.meaning.extra import has_extra, require_extra
from indexer.meaning.model_id import ModelId

__all__ = ["DEFAULT_MODEL", "Encoder", "ModelId", "has_extra", "load_encoder", "require_extra", "resolve"]
