"""Search a SmartSpider model from the command line."""

import argparse
import atexit
import gc
import io
import json
import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from indexer.errors import IndexerError
from indexer.io.printing import printable
from indexer.io.program import run_program
from indexer.io.views import damage_notice
from indexer.io.when import parse_when
from indexer.model.options import FEEDBACK_DOCUMENTS, FEEDBACK_TERMS, MOST_FEEDBACK, RANKINGS, SORTS
from indexer.query.notices import OF_MEANING, Notice
from indexer.ranking.facts import facts_in_english
from indexer.ranking.results import Hit, SearchResult

_SWITCHES = {
    "thesaurus": "match synonyms and other spellings too",
    "feedback": "draw on the best hits to find related articles",
    "pagerank": "count links and their text",
}
_MARK = "\0"  # No argument can hold it.
_UNQUOTED_BY_THE_SHELL = re.compile(
    r'\A([-+]|[-+]?(?:title|topic|author|org|place|employment):=?)(\w[^\s":]*(?: \w[^\s":]*)+)\Z'
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="the words to search for")
    parser.add_argument("--ranking", choices=RANKINGS, help="how hits are scored (default: best)")
    parser.add_argument(
        "--sklearn", action="store_true", help="rank by cosine through the saved scikit-learn vectorizer itself"
    )
    parser.add_argument("--limit", type=_count, default=10, metavar="N", help="hits to show (default: 10)")
    parser.add_argument("--offset", type=_count, default=0, metavar="N", help="hits to skip, for the next page")
    parser.add_argument(
        "--sort", choices=SORTS, default="score", help="best, newest or last found first (default: score)"
    )
    parser.add_argument(
        "--since", type=_when, metavar="WHEN", help="only what was first seen since then: 24h, 7d, 2024-03-31"
    )
    for switch, purpose in _SWITCHES.items():
        parser.add_argument(f"--{switch}", action=argparse.BooleanOptionalAction, help=f"{purpose} (on for best)")
    parser.add_argument(
        "--meaning",
        action=argparse.BooleanOptionalAction,
        help="match by meaning too, in any language (on for best, after `index --meaning`)",
    )
    for name, default in (("documents", FEEDBACK_DOCUMENTS), ("terms", FEEDBACK_TERMS)):
        parser.add_argument(f"--feedback-{name}", type=_count, default=default, metavar="N", help=f"default: {default}")
    parser.add_argument("--explain", action="store_true", help="show the terms added, and each score in parts")
    parser.add_argument(
        "--counts", action="store_true", help="count the hits by site, language, month, topic and field"
    )
    parser.add_argument("--similar", metavar="URL", help="find articles like this one; a query narrows them")
    parser.add_argument(
        "--queries", type=Path, metavar="FILE", help="answer each query of a JSON Lines file (_id, text)"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--format", choices=("text", "json", "csv", "trec"), help="default: text, or trec with --queries")
    form.add_argument("--json", action="store_const", const="json", dest="format", help="the same as --format json")
    parser.add_argument(
        "--delimiter",
        choices=[",", ";"],
        metavar="MARK",
        default=",",
        help="for CSV: ; where Excel uses decimal commas",
    )
    parser.set_defaults(run=run, parse=parse)


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Options start with two hyphens, so -guru is an exclusion and -harga is not -h."""
    options = parser._option_string_actions
    end = words.index("--") if "--" in words else len(words)
    marked = [
        _MARK + word if _is_exclusion(word) and (before not in options or options[before].nargs == 0) else word
        for before, word in pairwise(["", *words[:end]])
    ]
    args = parser.parse_intermixed_args(marked + [_MARK + word for word in words[end + 1 :]])
    args.query = [word.removeprefix(_MARK) for word in args.query]
    if len(args.query) > 1:
        args.query = [_UNQUOTED_BY_THE_SHELL.sub(r'\1"\2"', word) for word in args.query]
    return args


def _is_exclusion(word: str) -> bool:
    return word.startswith("-") and not word.startswith("--") and word != "-h"


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number such as 20")
    return int(text)


def _when(text: str) -> datetime:
    try:
        return parse_when(text)
    except IndexerError as error:
        raise argparse.ArgumentTypeError(str(error).rstrip(".")) from None


def run(args: argparse.Namespace) -> int:
    if mistake := _usage_mistake(args):
        print(f"smartspider: {mistake}", file=sys.stderr)
        return 2
    from indexer.io.table_file import read_queries
    from indexer.query.parsing import with_words_required
    from indexer.searcher import Searcher

    # A search writes no file, and Python's last look for cycles would take a sixth of its time.
    atexit.register(gc.freeze)
    queries = read_queries(args.queries) if args.queries else [("1", " ".join(args.query))]
    form = args.format or ("trec" if args.queries else "text")
    ranking = args.ranking or ("cosine" if args.sklearn else "best")
    searcher = Searcher.open(args.data, database=args.database)
    if not len(searcher):
        print("The model is empty. Crawl or import some articles, then run `smartspider index`.", file=sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # An old console lacks most characters.
    if damage := damage_notice(args.data, args.database):
        print(printable(damage), file=sys.stderr)
    elif searcher.is_stale() and not searcher.is_followed():
        print(
            "The model is older than the crawl, or is another collection's. `smartspider index` brings it up to date.",
            file=sys.stderr,
        )
    if args.meaning and not args.similar:
        searcher.fetch_encoder()
    page = {name: getattr(args, name) for name in ("limit", "offset", "sort", "counts", "meaning", "since")}
    method = {
        name: getattr(args, name) for name in (*_SWITCHES, "feedback_documents", "feedback_terms", "sklearn", "explain")
    }

    def answer(query: str) -> SearchResult:
        if args.similar:
            return searcher.similar(args.similar, query=with_words_required(query), **page)
        return searcher.search(
            query, ranking=ranking, operators=not args.queries, snippets=form != "trec", **page, **method
        )

    results = ((name, answer(query)) for name, query in queries)
    if form == "csv":
        _print_csv(results, args, searcher.has_vectors() and ranking == "best" and args.meaning is not False)
        return 0
    said: set[str] = set()
    for name, result in results:
        if form == "trec":
            _print_trec(name, result, f"smartspider-{ranking}")
            said |= _warn_of_meaning(result, said)
        elif form == "json":
            print(json.dumps(({"_id": name} if args.queries else {}) | result.as_dict()))
        else:
            _print_text(result, args.explain)
    return 0


def _usage_mistake(args: argparse.Namespace) -> str | None:
    if args.queries and args.query:
        return "Give either a query or --queries FILE, not both."
    if args.queries and args.similar:
        return "Give either --similar URL or --queries FILE, not both."
    if args.similar and (idle := _ranking_options(args)):
        return f"--similar ranks by likeness alone. Leave out {' and '.join(idle)}."
    if not all(1 <= size <= MOST_FEEDBACK for size in (args.feedback_documents, args.feedback_terms)):
        return f"Feedback takes from 1 to {MOST_FEEDBACK} documents and terms. To turn it off, use --no-feedback."
    if not args.queries and not args.query and not args.similar and not args.since:
        return "Give the words to search for, or --queries FILE."
    if args.sklearn and args.ranking not in (None, "cosine"):
        return f"--sklearn gives the cosine ranking. Leave out --ranking {args.ranking} or --sklearn."
    if args.meaning and (args.sklearn or args.ranking not in (None, "best")):
        bare = "--sklearn" if args.sklearn else f"--ranking {args.ranking}"
        return f"Meaning is a part of the ranking best. Leave out {bare} or --meaning."
    return None


def _ranking_options(args: argparse.Namespace) -> list[str]:
    defaults = {"sklearn": False, "feedback_documents": FEEDBACK_DOCUMENTS, "feedback_terms": FEEDBACK_TERMS}
    values = {name: getattr(args, name) for name in ("ranking", *_SWITCHES, *defaults)}
    given = [name for name, value in values.items() if value != defaults.get(name)]
    return [f"--{'no-' * (values[name] is False)}{name.replace('_', '-')}" for name in given]


def _warn_of_meaning(result: SearchResult, said: set[str]) -> set[str]:
    """A run has no place for notices, and one made by words alone must not pass for one with meaning."""
    lines = {line for line in result.notices if isinstance(line, Notice) and line.code in OF_MEANING}
    for line in lines - said:
        print(line, file=sys.stderr)
    return set(lines)


def _print_csv(results: Iterable[tuple[str, SearchResult]], args: argparse.Namespace, with_meaning: bool) -> None:
    from indexer.io.spreadsheet import csv_chunks
    from indexer.ranking.hit_table import hit_columns, hit_rows

    columns = hit_columns(with_meaning)

    def rows() -> Iterator[list[object]]:
        for name, result in results:
            for line in result.notices:
                print(printable(line), file=sys.stderr)
            if not args.queries and len(result.hits) < result.total - result.offset:
                print(
                    f"{len(result.hits):,} of {result.total:,} hits; --limit {result.total} gives all.", file=sys.stderr
                )
            for row in hit_rows(result.hits, columns, result.offset + 1):
                yield [name, *row] if args.queries else row

    chunks = csv_chunks(("_id", *columns) if args.queries else columns, rows(), delimiter=args.delimiter)
    # Not even the byte order mark is written if the search fails.
    sys.stdout.buffer.write(next(chunks) + next(chunks))
    sys.stdout.buffer.writelines(chunks)


def _print_trec(name: str, result: SearchResult, tag: str) -> None:
    for rank, hit in enumerate(result.hits, result.offset + 1):
        url = re.sub(r"\s", lambda blank: quote(blank[0]), hit.url)
        print(printable(f"{name} Q0 {url} {rank} {hit.score:.8f} {tag}"))


def _print_text(result: SearchResult, explain: bool) -> None:
    styled = _wants_style()
    for source in ("query", "thesaurus", "feedback") if explain else ():
        if terms := [f"{term.term} {term.weight:.2f}" for term in result.terms if term.source == source]:
            print(printable(f"{source}: {', '.join(terms)}"), end="\n\n")
    for rank, hit in enumerate(result.hits, result.offset + 1):
        title = printable(hit.title).strip() or "(untitled)"
        print(f"{rank:>2}. " + (f"\x1b[1m{title}\x1b[0m" if styled else title))
        if hit.section:
            print(f"    § {printable(hit.section['title'])}")
        print(f"    {printable(hit.target)}")
        if facts := facts_in_english(hit.fields):
            print(f"    {printable(' | '.join(facts))}")
        how = ", found by meaning" if hit.by_meaning else "" if hit.is_match else ", only related"
        print(f"    {printable((hit.published or 'no date')[:10])}, score {hit.score:.4f}{how}")
        if hit.parts:
            print("    = " + " + ".join(f"{part} {amount:.4f}" for part, amount in hit.parts.items()))
        if hit.snippet:
            print(f"    {_highlighted(hit, styled)}")
        if hit.also_at:
            more = f" and {len(hit.also_at) - 1} more" if len(hit.also_at) > 1 else ""
            print(f"    also at {printable(hit.also_at[0])}{more}")
        print()
    asked = f' for "{printable(result.query)}"' if result.query else ""
    if result.total:
        related = result.total - result.matches
        apart = f": {result.matches:,} match{'es' * (result.matches != 1)}, {related:,} related" if related else ""
        print(f"{len(result.hits):,} of {result.total:,} hit{'s' * (result.total != 1)}{asked}{apart}")
    else:
        print(f"No hits{asked}")
    for kind, counts in (result.counts or {}).items():
        print(printable(f"By {kind}: {', '.join(f'{name} {count:,}' for name, count in counts.items()) or 'none'}"))
    for line in [*result.notices, *([f"Did you mean: {result.did_you_mean}"] if result.did_you_mean else [])]:
        print(printable(line))
        if isinstance(line, Notice) and line.code == "left_out":
            print(printable(f"In a shell, quote it whole: {_for_the_shell(str(line.values['query']))}"))


def _for_the_shell(query: str) -> str:
    return '"' + query.replace('"', '\\"') + '"' if os.name == "nt" else shlex.quote(query)


def _wants_style() -> bool:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # The old Windows console prints escape sequences as they are.
    return os.name != "nt" or any(name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM"))


def _highlighted(hit: Hit, styled: bool) -> str:
    before, after = ("\x1b[1;33m", "\x1b[0m") if styled else ("**", "**")
    pieces, done = [], 0
    for start, end in hit.highlights:
        pieces += [hit.snippet[done:start], before, hit.snippet[max(start, done) : end], after]
        done = end
    return "".join(pieces).replace(after + before, "") + hit.snippet[done:]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python search_cli.py", description=__doc__)
    add_arguments(parser)
    return run_program(parser, run, argv, parse)


if __name__ == "__main__":
    sys.exit(main())
