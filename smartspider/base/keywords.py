"""Options given as keywords go through the command's own parser, so both obey the same rules."""

import argparse
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any, NoReturn

from smartspider.base.errors import UsageError

AddArguments = Callable[[argparse.ArgumentParser], object]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def parse_keywords(command: str, add_arguments: AddArguments, keywords: Mapping[str, Any]) -> argparse.Namespace:
    """`max_pages=5` is `--max-pages=5`. A list repeats its flag, a bool sets a switch, and None leaves it out."""
    parser = Parser(prog=f"smartspider {command}", allow_abbrev=False, add_help=False)
    add_arguments(parser)
    defaults, words = vars(parser.parse_args([])), []
    for name, value in keywords.items():
        if name not in defaults and isinstance(value, bool) and name.removeprefix("no_") in defaults:
            name, value = name.removeprefix("no_"), not value
        if name not in defaults:
            raise UsageError(f"{name} is not an option; `{parser.prog} --help` lists them")
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words += [f"--{flag}"] if value else [] if defaults[name] is False else [f"--no-{flag}"]
            continue
        given = [f"--{flag}={_text(one)}" for one in listed(value)]
        # An option that takes one value would quietly keep the last.
        if len(set(given)) > 1 and parser.parse_args(given) == parser.parse_args(given[-1:]):
            raise UsageError(f"{name} takes one value, not {len(given)}")
        words += given
    return parser.parse_args(words)


def keywords_in(arguments: argparse.Namespace, add_arguments: AddArguments) -> dict[str, Any]:
    """Those of a command's parsed arguments that `add_arguments` defines."""
    return {name: getattr(arguments, name) for name in vars(parse_keywords("", add_arguments, {}))}


def listed(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [f"{name}: {one}" for name, one in value.items()]
    return [] if value is None else list(value) if is_many(value) else [value]


def is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _text(value: Any) -> str:
    return f"{value.total_seconds():f}" if isinstance(value, timedelta) else str(value)
