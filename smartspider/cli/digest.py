"""`digest`."""

import argparse

from smartspider.api import Collection
from smartspider.monitoring.digest.options import FORMATS, LANGUAGES, USUAL_LIMIT, USUAL_PERIOD


def digest(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="WHEN", default=USUAL_PERIOD, help="such as 7d or 2024-03-31 (default: %(default)s)")
    add("--topic", metavar="NAME", help="only the articles of this topic")
    add("--format", choices=FORMATS, help="as the ending of --output says, else markdown")
    add("-o", "--output", metavar="FILE", help="instead of standard output")
    add("--language", choices=LANGUAGES, help="of the wording (default: that of most of the articles)")
    add("--limit", type=int, metavar="N", default=USUAL_LIMIT, help="stories under each topic (default: %(default)s)")
    parser.set_defaults(run=_digest)


def _digest(arguments: argparse.Namespace) -> int:
    made = Collection(arguments.data, arguments.database).digest(arguments.since, topic=arguments.topic)
    if arguments.output in (None, "-"):
        print(made.text(arguments.format or "markdown", language=arguments.language, limit=arguments.limit), end="")
    else:
        made.save(arguments.output, arguments.format, language=arguments.language, limit=arguments.limit)
    return 0
