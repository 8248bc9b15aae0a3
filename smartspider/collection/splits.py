"""Split articles. Each page is recorded by itself, and the whole is joined again in its transaction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from indexer.io.outline import carried, joined_outline
from smartspider.base.article import Article
from smartspider.base.phrases import joined, phrase
from smartspider.collection.page_writer import PageWriter, leaves_page_as_it_was, visit_of
from smartspider.pages.paging import MOST_PAGES, SHOW_ALL, place_of, same_title
from smartspider.store import Connection, Row, frontier, links, parts
from smartspider.store.parts import Part
from smartspider.visits.outcomes import STORED, Cause, Kind, Status
from smartspider.visits.scope import Target
from smartspider.visits.visit import Outcome, Visit

Judge = Callable[[Visit], None]
# A standfirst or a caption may stand on every page. Shorter lines, as of code or a table, recur by right.
_SHORTEST_REPEAT = 40
# A show-all page lacks only what each page adds around its text.
_SHOW_ALL_SHARE = 0.9


class Whole(NamedTuple):
    first: Part
    others: list[Part]
    article: Article
    note: str
    pager: dict[int, int]  # the pages that belong to it, or still may, by URL id


class Splits:
    """Lives for one transaction."""

    def __init__(self, connection: Connection, writer: PageWriter, judge: Judge, visits: Sequence[Visit]) -> None:
        self._connection = connection
        self._writer = writer
        self._judge = judge
        self._stored = parts.stems_of(connection, [visit.lease.id for visit in visits if visit.lease])
        self._guessed = {visit.target.key: place_of(visit.target.key).stem for visit in visits}
        self._known = parts.known_stems(connection, list(self._guessed.values()))
        self._known |= {visit.paging.place.stem for visit in visits if visit.paging}
        self.wanted: list[int] = []  # the URLs to fetch at once, to complete an article

    def write(self, visit: Visit, row: Row[Any], redirect_id: int | None, ids: Mapping[Target, int]) -> Outcome:
        """As `PageWriter.write`, and then brings the other pages of its article, if it has any, up to date."""
        stem = visit.paging.place.stem if visit.paging else self._stored.get(row.id, self._guessed[visit.target.key])
        if stem not in self._known and row.id not in self._stored:
            return self._writer.write(visit, row, redirect_id)
        fresh = not leaves_page_as_it_was(visit, row)
        if fresh:
            self._save(visit, row.id, ids)
        pages = parts.load(self._connection, stem)
        whole = join(pages)
        own = next((page for page in pages if page.url_id == row.id), None)
        judged = self._judged(visit, own, whole) if own and fresh else visit
        outcome = self._writer.write(judged, row, redirect_id)
        changed = fresh and outcome.changed
        for page in pages:
            changed |= self._amend(page, whole)
        if not whole:
            if own and visit.kind == Kind.PAGE:
                self._want([row.id], [url_id for url_id, number in own.pager.items() if number == 1])
            return outcome
        members = [page.url_id for page in (whole.first, *whole.others)]
        waiting = self._want(members, sorted(whole.pager, key=whole.pager.__getitem__), on_trial=not whole.others)
        if row.id not in members and row.id not in whole.pager:
            return outcome
        return outcome._replace(is_part=True, whole=self._finished(whole) if changed and not waiting else None)

    def _save(self, visit: Visit, url_id: int, ids: Mapping[Target, int]) -> None:
        parts.remove(self._connection, [url_id])
        if visit.paging and visit.article and visit.status in (None, Status.OFF_TOPIC):
            (stem, number), numbers = visit.paging
            pager = {ids[lead.target]: numbers[lead.target.key] for lead in visit.leads if lead.target.key in numbers}
            if not visit.lease:  # an import queues no links, so numbers below 0 stand in for their ids
                pager = {-1 - number: number for number in numbers.values()}
            parts.save(self._connection, stem, Part(url_id, number, visit.article, pager, visit.note))

    def _judged(self, visit: Visit, page: Part, whole: Whole | None) -> Visit:
        """The visit as it stands now that the page's place is known."""
        judged = replace(visit, status=None, score=None, fingerprint=None, article=page.article, note=page.note)
        if whole and page in whole.others:
            first = frontier.row(self._connection, whole.first.url_id)
            code = "split.show_all" if page.number == SHOW_ALL else "split.page"
            judged.part_of = first.id
            return judged.decide(Status.REDIRECTED, phrase(code, n=page.number, url=first.url), Cause.PART)
        if whole and page is whole.first:
            judged.article, judged.split_note = whole.article, whole.note
            judged.note = joined("; ", dict.fromkeys(part.note for part in (page, *whole.others)))
        elif not whole and page.number > 1 and page.pager and visit.kind == Kind.PAGE:
            judged.split_note = phrase("split.stray", n=page.number)
        self._judge(judged)
        return judged

    def _amend(self, page: Part, whole: Whole | None) -> bool:
        row = frontier.row(self._connection, page.url_id)
        if whole and page in whole.others:
            if row.redirect_to == whole.first.url_id:
                return False
        elif not (whole and page is whole.first) and row.cause != Cause.PART and not row.split_note:
            return False
        visit = replace(visit_of(row), split_note=None)
        return self._writer.amend(self._judged(visit, page, whole), row).changed

    def _want(self, sources: list[int], targets: list[int], on_trial: bool = False) -> bool:
        """Whether any is still due. Until a second page has agreed, a wrong guess costs one fetch, not a pager's."""
        rows = frontier.rows(self._connection, targets)
        targets = [url_id for url_id in targets if url_id in rows]
        due = [url_id for url_id in targets if rows[url_id].due]
        chosen = due[:1] if on_trial else due
        links.keep_depth(self._connection, sources, chosen if on_trial else targets)
        self.wanted += chosen
        return bool(due)

    def _finished(self, whole: Whole) -> tuple[Visit, Outcome] | None:
        row = frontier.row(self._connection, whole.first.url_id)
        if row.status not in STORED:
            return None
        visit = replace(visit_of(row, whole.article), score=row.score)
        return visit, Outcome(Status(row.status), row.reason, depth=row.depth, fetched_at=row.fetched_at)


def join(parts: Sequence[Part]) -> Whole | None:
    """Takes them in page order. The result does not depend on the order in which they were fetched."""
    first = next((part for part in parts if part.number == 1 and part.pager), None)
    if not first:
        return None
    rest = [part for part in parts if part is not first]
    others = [part for part in rest if same_title(first.article.title, part.article.title)]
    strangers = {part.number for part in rest if part not in others} - {1}
    if strangers and all(part.number == 1 for part in others):
        return None
    pager = {url_id: number for part in (first, *others) for url_id, number in part.pager.items()}
    pages = [first, *(part for part in others if part.number != SHOW_ALL)]
    article = _joined(first, pages)
    numbers = {part.number for part in pages}
    shown = max((part for part in others if part.number == SHOW_ALL), key=_length, default=first)
    note = _note(numbers, set(pager.values()) - strangers, strangers)
    if _length(shown) >= _SHOW_ALL_SHARE * len(article.text) and _length(shown) > _length(first):
        article, note = _joined(first, [shown]), phrase("split.read_whole")
    within_limit = {url_id: number for url_id, number in pager.items() if number <= MOST_PAGES}
    return Whole(first, others, article, note, within_limit)


def _length(part: Part) -> int:
    return len(part.article.text)


def _joined(first: Part, pages: Sequence[Part]) -> Article:
    """The first page's article, with the text and outline of these."""
    pieces, earlier, texts = [], set[str](), set[str]()
    for page in pages:
        whole = page.article.text
        if whole not in texts and (lines := [line for line in whole.split("\n") if line not in earlier]):
            text = "\n".join(lines)
            pieces.append((None if page is first else page.url, text, carried(page.article.outline, whole, text)))
            earlier.update(line for line in lines if len(line) >= _SHORTEST_REPEAT)
        texts.add(whole)
    return replace(first.article, text="\n".join(text for _, text, _ in pieces), outline=joined_outline(pieces))


def _note(read: set[int], linked: set[int], strangers: set[int]) -> str:
    last = max(read | linked)
    missing = [str(n) for n in range(2, min(last, MOST_PAGES) + 1) if n not in read | strangers]
    notes = [phrase("split.joined", n=len(read))]
    if missing:
        notes.append(phrase("split.missing", pages=", ".join(missing)))
    elif last == 1 and SHOW_ALL in linked:
        notes.append(phrase("split.missing_show_all"))
    if last > MOST_PAGES:
        notes.append(phrase("split.cut", n=MOST_PAGES))
    return joined(", ", notes)
