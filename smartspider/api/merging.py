"""The collections among the sources of an import."""

import argparse
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from smartspider.api.recovering import with_models_read
from smartspider.base.errors import UsageError
from smartspider.base.keywords import is_many
from smartspider.collection.choices import RuleChoices
from smartspider.collection.merging import merge
from smartspider.collection.rules import chosen_values
from smartspider.exchange.importing import Added, import_all
from smartspider.store import Database
from smartspider.store.database import FILE_NAME


def merge_and_import(source: Any, arguments: argparse.Namespace, open_database: Callable[[], Database]) -> Added:
    """The collections come first, each in one transaction, so that the rest is judged by their topics too."""
    sources = source if is_many(source) else [source]
    folders = [folder for one in sources if (folder := _folder_of(one))] if isinstance(sources, list | tuple) else []
    if not folders:
        return import_all(with_models_read(source), arguments, open_database)
    own = arguments.data / FILE_NAME
    if not arguments.database and own.is_file() and any(own.samefile(folder / FILE_NAME) for folder in folders):
        raise UsageError(f"{arguments.data} cannot be merged into itself; name the collection to add to with --data")
    chosen = chosen_values(RuleChoices.from_arguments(arguments), arguments.data, arguments.database)
    counts: Counter[str] = Counter()
    for folder in folders:
        with Database.open_to_read(folder) as other:
            other.check_every_page()
            with other.read() as reading, open_database() as database, database.write() as writing:
                counts += merge(reading, writing, chosen)
    rest = [one for one in sources if not _folder_of(one)]
    added = import_all(with_models_read(rest), arguments, open_database) if rest else Added({}, 0, 0)
    return added._replace(counts=dict((counts + Counter(added.counts)).most_common()))


def _folder_of(source: Any) -> Path | None:
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source).expanduser()
    folder = path.parent if path.name == FILE_NAME else path
    return folder if os.path.isfile(folder / FILE_NAME) else None  # noqa: PTH113 - no OSError
