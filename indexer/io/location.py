"""Where a collection's files are."""

import os
from pathlib import Path

DATABASE_NAME = "crawl.sqlite"
MODEL_NAME = "model"


def default_data_folder() -> Path:
    """The data folder when --data is not given: $SMARTSPIDER_DATA, else ./data."""
    return Path(os.environ.get("SMARTSPIDER_DATA") or "data").expanduser()
