"""The index command: `python -m indexer` and `smartspider index`."""

import argparse
import os
import sys
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING

from indexer.io.location import MODEL_NAME
from indexer.io.printing import printable
from indexer.io.program import run_program
from indexer.model.options import IDF_FORMULAS, IndexOptions

if TYPE_CHECKING:
    from indexer.following import Followed


def add_arguments(parser: argparse.ArgumentParser, has_meaning: bool = False) -> None:
    """With `has_meaning`, the parser has --meaning and --meaning-model already."""
    parser.add_argument(
        "--idf",
        choices=IDF_FORMULAS,
        help="the TF-IDF model's idf: smooth is scikit-learn's, log is ln(N/df), inverse is 1/df "
        "(default: as before, at first smooth)",
    )
    parser.add_argument(
        "--synonyms",
        action="append",
        metavar="FILE",
        help="synonyms as comma lists (Solr), MyThes or Open Multilingual Wordnet; repeatable; "
        "none forgets them (default: as before)",
    )
    parser.add_argument(
        "--overrides", metavar="FILE", help="your own stems and stop words; none forgets them (default: as before)"
    )
    parser.add_argument(
        "--office-thesauri",
        action=argparse.BooleanOptionalAction,
        help="use LibreOffice's thesauri where they are installed (default: as before, at first yes)",
    )
    if not has_meaning:
        _add_meaning_arguments(parser)
    parser.add_argument("--rebuild", action="store_true", help="start afresh, and not from the present model")
    parser.add_argument("--full", action="store_true", help="the same as --rebuild")
    parser.add_argument(
        "--force", action="store_true", help="replace the model even from an empty or different database"
    )
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="analyse and encode on the Dask cluster whose scheduler is here"
    )


def _add_meaning_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--meaning",
        action=argparse.BooleanOptionalAction,
        help="also encode the articles, to search by meaning and across languages (default: as before, at first no)",
    )
    parser.add_argument(
        "--meaning-model",
        metavar="NAME|DIR",
        help="the encoder for --meaning: a Hugging Face name, or a folder (default: as before)",
    )


def _options(args: argparse.Namespace) -> IndexOptions:
    synonyms = args.synonyms and tuple(path for name in dict.fromkeys(args.synonyms) if (path := _path(name)))
    overrides = args.overrides and _path(args.overrides)
    return IndexOptions(args.idf, synonyms, overrides, args.office_thesauri, args.meaning, args.meaning_model)


def _path(name: str) -> str:
    return "" if name.lower() == "none" else os.path.expanduser(name)  # noqa: PTH111


def _check(args: argparse.Namespace) -> None:
    """Raises now what the build would raise over the user's files, or over a model from another database."""
    from indexer.build.remembering import choose
    from indexer.build.replacing import check_replacing
    from indexer.io.damage import has_model
    from indexer.io.sources import NoCollectionError, find_source
    from indexer.io.views import open_snapshot

    choose(_options(args), args.data / MODEL_NAME, report=lambda line: None)
    if has_model(args.data) and not args.force:
        collection = None
        with suppress(NoCollectionError), open_snapshot(find_source(args.data, args.database)) as snapshot:
            collection = snapshot.collection
        check_replacing(args.data / MODEL_NAME, collection, is_empty=False)  # the crawl may yet fill it


def beside_a_crawl(args: argparse.Namespace) -> AbstractContextManager[None]:
    """Within it the model follows the collection. --rebuild and --cluster are left to the build at the end."""
    from indexer.following import following

    return following(to_follow(args), _report)


def to_follow(args: argparse.Namespace) -> "Followed":
    from indexer.build.vectors.choosing import with_encoder
    from indexer.following import Followed

    _check(args)  # A mistyped file must not wait for the end of the crawl.
    options = with_encoder(_options(args), args.data, args.database, report=lambda line: None)
    return Followed(args.data, args.database, options, args.force)


def run(args: argparse.Namespace) -> int:
    from indexer.build import build_model
    from indexer.build.cluster import on_cluster

    started = time.perf_counter()
    with on_cluster(args.cluster) if args.cluster else nullcontext():
        manifest = build_model(
            args.data,
            _options(args),
            report=_report,
            database=args.database,
            rebuild=args.rebuild or args.full,
            force=args.force,
        )
    if not manifest.documents:
        _report("The collection has no kept articles, so the model is empty. Crawl or import some, then index again.")
        return 0
    languages = ", ".join(f"{language or 'unknown'} {count:,}" for language, count in manifest.languages.items())
    _report(
        f"Indexed {manifest.documents:,} article{'s' * (manifest.documents != 1)} ({languages}) "
        f"in {time.perf_counter() - started:.1f} s. The model is in {args.data / MODEL_NAME}"
    )
    return 0


def _report(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m indexer", description="Build the search model of a collection.")
    add_arguments(parser)
    return run_program(parser, run, argv)
