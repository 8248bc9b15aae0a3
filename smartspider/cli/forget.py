"""`smartspider forget`."""

import argparse

from indexer.build import build_model
from indexer.io.location import MODEL_NAME
from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.collection import forgetting
from smartspider.collection.explaining import find_row, typed_addresses
from smartspider.collection.forgetting import forget
from smartspider.collection.rules import build_rules
from smartspider.store import Connection, Database, options, reports
from smartspider.urls.sites import site_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="URL|SITE", help="a page, or a site such as example.com")
    parser.add_argument("--undo", action="store_true", help="let them be crawled again")


def run(arguments: argparse.Namespace) -> int:
    with Database.open(arguments.data) as database:
        with database.write() as connection:
            ids = [url_id for name in arguments.names for url_id in _ids(connection, name, not arguments.undo)]
            if arguments.undo:
                allowed = sum(forgetting.allow_again(connection, url_id) for url_id in ids)
                console.say(f"{allowed:,} addresses may be crawled again.")
                return 0
            removed, promoted = forget(connection, build_rules(options.load(connection)).detector, ids)
            left = reports.count_kept(connection)
        database.erase_free_space()
    console.say(f"Addresses forgotten: {len(ids):,}. Stored texts removed: {removed:,}. Articles left: {left:,}.")
    for url in promoted:
        console.say(f"A copy took its place: {url}")
    if (arguments.data / MODEL_NAME).exists():
        console.say("Building the model again, without them")
        build_model(arguments.data)
    if database.is_server:
        console.say("A model in any other folder or on another machine holds the text until `index` is run there.")
    return 0


def _ids(connection: Connection, name: str, forgotten: bool) -> list[int]:
    """A name with neither a scheme nor a path is a site, and is marked as one."""
    if "/" not in name.strip().rstrip("/"):
        site = site_name(typed_addresses(name)[0])
        ids = forgetting.ids_of_site(connection, site)
        forgetting.mark_site(connection, site, forgotten)
    else:
        row = find_row(connection, name)
        ids = list(filter(None, [row.id, row.redirect_to])) if row else []
    if not ids:
        raise UserError(f"{name} is not in the collection; `smartspider status` lists the sites")
    return ids
