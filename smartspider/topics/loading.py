"""From a file to text, and on to the reader of its format."""

from pathlib import Path

from indexer.analysis import decode_text
from smartspider.errors import UserError
from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Topic

_MAX_MEGABYTES = 5


def load_topic(source: str | Path) -> Topic:
    """Read a topic file. A file that cannot be understood raises UserError, naming the file and the line."""
    # Imported here because a crawl that carries on with its remembered topic needs no reader.
    from smartspider.topics.yaml_form import read_yaml

    path = Path(source).expanduser()
    try:
        return read_yaml(decode_text(_read_bytes(path)), path.stem)
    except Mistake as mistake:
        raise UserError(f"{path}{f', line {mistake.line}' if mistake.line else ''}: {mistake}.") from mistake


def _read_bytes(path: Path) -> bytes:
    limit = _MAX_MEGABYTES * 2**20
    try:
        if path.is_dir():
            raise UserError(f"{path} is a folder: give the path of a topic file.")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise UserError(f"There is no topic file {path}: check the path.") from None
    except OSError as error:
        raise UserError(f"Cannot read the topic file {path} ({error.strerror}): check its permissions.") from error
    if len(content) > limit:
        raise UserError(f"{path} is over {_MAX_MEGABYTES} MB, the limit for a topic file: is it the right file?")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")):
        raise UserError(f"{path} is a word processor's or spreadsheet's file: save the topic as plain text.")
    return content
