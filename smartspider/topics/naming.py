"""The names by which a collection's topics are told apart. Each can be typed after `topic:` without quotes."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from smartspider.base.errors import UsageError

MAIN = ""  # the key of the topic that --topic and --keywords give, whose name follows its words
LONGEST_NAME = 40
_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r"[^\W_][\w-]*")


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().lower())


def checked_name(typed: str) -> str:
    name = folded(typed)
    if not _NAME.fullmatch(name) or len(name) > LONGEST_NAME:
        raise UsageError(
            f"{typed[: 2 * LONGEST_NAME]!r} cannot name a topic; use one word of up to {LONGEST_NAME} letters,"
            f" digits and hyphens, such as {name_from(typed)}"
        )
    return name


def name_from(title: str, taken: Container[str] = ()) -> str:
    """For a topic that was given no name. One typed as keywords is called after the first."""
    name = "-".join(_WORD.findall(folded(title).partition(",")[0]))[: LONGEST_NAME - 4].rstrip("-") or "main"
    return next(free for n in count(1) if (free := name if n == 1 else f"{name}-{n}") not in taken)
