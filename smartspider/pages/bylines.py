"""The dates in the short lines around a headline, and whether such a line belongs to the article."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.dates import dates_in

LONGEST_BYLINE = 200
_BYLINE_LINES = 2
_CREDIT_CHARACTERS = 14  # such as "Ditulis oleh: "
_MOST_SEARCHED = 3_000_000  # characters, as each level of a deep page repeats the text of the next

_PUBLISHED = (
    r"publish\w*|posted|written|created|released|submitted"
    r"|(?:di|ter)?(?:terbit|publi[ks]|posting|tayang|unggah|tulis|muat)\w*"
)
_ANOTHER_DATE = (
    r"updat\w*|modified|edited|revised|reviewed|checked|verified|(?:di)?(?:perba(?:ha)?rui|update|ubah|sunting)|pembaruan"
    r"|today|hari ini|copyright|joined|since|sejak|until|hingga|sampai|deadline|clos\w+|batas|ditutup|expires?|ends?"
    r"|starts?|effective|berlaku|when|waktu|pelaksanaan|born|lahir|accessed|retrieved|diakses|as of|due"
)
_LABEL = re.compile(rf"\b(?:({_PUBLISHED})|{_ANOTHER_DATE})\b|©")
_BYLINE_WORD = re.compile(
    rf"{_PUBLISHED}|{_ANOTHER_DATE}|by|on|in|at|and|last|first|originally|min\w*|read\w*|comments?|views?|ago|under"
    r"|oleh|pada|dan|pukul|tanggal|menit|(?:di)?baca|(?:di)?lihat|kali|komentar|wib|wita?|[ap]m|[ecmp]t|van|von|de[lr]?|bin|binti"
)
_LOWER_CASE_WORD = re.compile(r"(?<![\w.@'’-])[a-z]{2,}\b(?![.@]\w)")
_RANGE = re.compile(r"(?:^|\s)\d\d? ?(?:[-–]|s\.?d\.?|s/d|to) ?$")
_YEAR = re.compile(r"(?:19|20)\d\d|\d[-/]\d\d?[-/]\d\d|\d[ /-][A-Za-z]{3,9}\.?[ /-]\d\d|['’]\d\d")
_FOREIGN_BOX = re.compile(
    r"comment|komentar|related|terkait|sidebar|popul[ae]r|trending|latest|terbaru|teaser|ticker|caption|today|clock"
    r"|current-?_?date|top-?_?bar|masthead"
)


class Dated(NamedTuple):
    date: str
    line: str
    labelled: bool  # the line says that this is when the page was published


def byline_dates(lines: Sequence[str], day_first: bool) -> list[Dated]:
    """The first date of each line that reads as a byline, unless it is labelled as some other date."""
    found = []
    for previous, line in zip(["", *lines], lines, strict=False):
        if len(line) > LONGEST_BYLINE or not _YEAR.search(line):
            continue
        label_from = 0
        for date, start, end in dates_in(line, day_first):
            lead = line[label_from:start] if start or len(previous) > 25 or _YEAR.search(previous) else previous
            labels = list(_LABEL.finditer(lead.lower()))
            labelled = bool(labels and labels[-1][1])
            label_from = end
            if (labelled or not labels) and not _RANGE.search(lead) and not _is_prose(line, start, end, labelled):
                found.append(Dated(date, line, labelled))
                break
    return found


def without_byline(lines: list[str], published: str | None, author: str | None, day_first: bool) -> list[str]:
    """The article's lines, less the opening ones that only give its date or its author."""

    def is_byline(line: str) -> bool:
        dated = published and any(found.date[:10] == published[:10] for found in byline_dates([line], day_first))
        return bool(dated or (author and author in line and len(line) <= len(author) + _CREDIT_CHARACTERS))

    return [line for line in lines[:-1][:_BYLINE_LINES] if not is_byline(line)] + lines[
        min(len(lines) - 1, _BYLINE_LINES) :
    ]


def _is_prose(line: str, start: int, end: int, labelled: bool) -> bool:
    if line[:start].endswith("(") and not labelled:
        return True  # "Rabu (3/4/2024)" is how Indonesian reports and captions date what happened
    words = [
        word for word in _LOWER_CASE_WORD.findall(f"{line[:start]} {line[end:]}") if not _BYLINE_WORD.fullmatch(word)
    ]
    if labelled:
        return len(words) > 3
    sentence = line.endswith((".", "!", "?")) and start > 0 and not line.lower().endswith(".m.")
    return sentence or len(words) > 1


def belongs_to_article(tree: LexborHTMLParser, line: str, title: str, *, close: bool) -> bool:
    """False for a line in a teaser, comment or sidebar. With `close` it must share a box with the headline too."""
    path = _path_to(tree.body, "".join(line.replace("|", "").split()))
    headline = "".join(title.replace("|", "").split())[:40]
    shared = 0
    for depth, (node, text) in enumerate(path):
        if headline in text or node.css_first("h1"):
            shared = depth
    if close and (not shared or path[shared][1].find(headline) > LONGEST_BYLINE + len(line)):
        return False
    in_article = any(node.tag in ("article", "main") for node, _ in path[: shared + 1])
    for node, _ in path[shared + 1 :]:
        names = f"{node.attrs.get('class')} {node.attrs.get('id')}".lower()
        if node.tag in ("nav", "figcaption") or _FOREIGN_BOX.search(names):
            return False
        if not in_article and (node.tag in ("aside", "footer") or (close and "header" in f"{node.tag} {names}")):
            return False
    return True


def _path_to(node: LexborNode | None, wanted: str) -> list[tuple[LexborNode, str]]:
    """The ever smaller elements that hold the wanted text, each with its own text, all without spaces."""
    path, budget = [], _MOST_SEARCHED
    while node is not None and budget > 0:
        if node.is_element_node and wanted in (text := "".join(node.text().replace("|", "").split())):
            path.append((node, text))
            budget -= len(text)
            node = node.first_child
        else:
            node = node.next
    return path
