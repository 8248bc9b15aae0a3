"""py3langid's model. It takes most of a second to unpack, so it is kept unpacked in the user's cache, and mapped."""

from functools import cache
from typing import Any

import numpy as np


@cache
def language_model() -> Any:
    from joblib import Memory
    from platformdirs import user_cache_path
    from py3langid import __version__
    from py3langid.langid import LanguageIdentifier

    try:
        arrays = Memory(user_cache_path("smartspider"), mmap_mode="r", verbose=0).cache(_unpacked)(__version__)
    except (OSError, KeyError):  # the cache is read-only, or its disk is full
        arrays = _unpacked(__version__)
    weights, priors, labels, moves, rows, outputs = map(np.asarray, arrays)
    return LanguageIdentifier(
        weights, priors, labels.tolist(), moves.data, outputs.data, norm_probs=True, tk_row=rows.data
    )


def _unpacked(version: str) -> list[Any]:
    """`version` is the cache's key."""
    from py3langid.langid import MODEL_DIR, MODEL_FILE
    from py3langid.modelio import load_model

    return list(map(np.asarray, load_model(MODEL_DIR / MODEL_FILE)))
