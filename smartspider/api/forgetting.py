"""Forgetting the pages and sites that a user names, in the database and in the model."""

from pathlib import Path

from indexer.build import build_model
from indexer.io.location import MODEL_NAME
from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.collection import provenance
from smartspider.collection.explaining import find_row, typed_addresses
from smartspider.collection.forgetting import allow_again, forget, ids_of_site, mark_site
from smartspider.collection.rules import build_rules
from smartspider.collection.seeds import drop_forgotten
from smartspider.store import Connection, Database, options, reports
from smartspider.urls.sites import site_name


def forget_named(database: Database, folder: Path, url: str, names: list[str], undo: bool) -> int:
    with database.write() as connection:
        ids = [url_id for name in names for url_id in _ids(connection, name, not undo)]
        if undo:
            allowed = sum(allow_again(connection, url_id) for url_id in ids)
            provenance.note(connection, "forget", {"undo": True}, addresses=allowed)
            console.say(f"{allowed:,} addresses may be crawled again.")
            return allowed
        removed, promoted = forget(connection, build_rules(options.load(connection)).detector, ids)
        drop_forgotten(connection)
        provenance.note(connection, "forget", {"undo": False}, addresses=len(ids), removed=removed)
        left = reports.count_kept(connection)
    database.erase_free_space()
    console.say(f"Addresses forgotten: {len(ids):,}. Stored texts removed: {removed:,}. Articles left: {left:,}.")
    for copy in promoted:
        console.say(f"A copy took its place: {copy}")
    if ids and (folder / MODEL_NAME).exists():
        console.say("Building the model again, without them")
        build_model(folder, database=url, rebuild=True, may_be_empty=True, encode=False)
    if database.is_server:
        console.say("A model in any other folder or on another machine holds the text until `index` is run there.")
    return len(ids)


def _ids(connection: Connection, name: str, forgotten: bool) -> list[int]:
    """A name with neither a scheme nor a path is a site, and is marked as one."""
    if "/" not in name.strip().rstrip("/"):
        site = site_name(typed_addresses(name)[0])
        ids = ids_of_site(connection, site)
        mark_site(connection, site, forgotten)
    else:
        row = find_row(connection, name)
        ids = list(filter(None, [row.id, row.redirect_to])) if row else []
    if not ids:
        raise UserError(f"{name} is not in the collection; `smartspider status` lists the sites")
    return ids
