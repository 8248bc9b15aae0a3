import os
import select

import pytest

from tests.support.site import paragraphs


@pytest.fixture
def floods(collection):
    texts = ["\n".join(paragraphs(number)) + " The flood rose. A flood!" * (number % 2) for number in range(30)]
    records = [{"url": f"https://a.test/{n}", "title": f"Report\x1b[2J {n}", "text": t} for n, t in enumerate(texts)]
    collection.add(records, "--keywords", "flood")
    return collection


def test_marks_are_listed_explained_and_counted(floods):
    assert "Marked https://a.test/1 irrelevant" in floods.run("mark", "a.test/1", "--irrelevant").err
    assert "irrelevant  https://a.test/1" in floods.run("marks").out
    assert "irrelevant to flood, since 2" in floods.run("why", "a.test/1").out
    assert "Marks: 0 relevant, 1 irrelevant." in floods.run("status").out
    assert "has no mark" in floods.run("mark", "a.test/2", "--clear").err
    assert "--relevant" in floods.run("mark", "a.test/1", expect=2).err


def test_without_a_terminal_review_lists_and_asks_nothing(floods):
    done = floods.run("review", "--limit", 2)
    assert done.out.count("https://a.test/") == 2 and "\x1b" not in done.out and "smartspider mark" in done.err


def test_review_takes_one_key_a_page_and_can_go_back(floods):
    pty = pytest.importorskip("pty")
    termios = pytest.importorskip("termios")
    asked = [page["url"] for page in floods.run("review", "--json", "--limit", 4).json_lines()]
    ours, theirs = pty.openpty()
    with floods.start("review", "--limit", 4, stdin=theirs, stdout=theirs) as command:
        try:
            shown = b""
            for count, key in enumerate("ysuunsYq", 1):
                while shown.count(b"[q]uit: ") < count or termios.tcgetattr(theirs)[3] & termios.ICANON:
                    assert command.poll() is None, command.stderr.read()
                    shown += os.read(ours, 4096) if select.select([ours], [], [], 0.02)[0] else b""
                os.write(ours, key.encode())
            assert command.wait(60) == 0
        finally:
            command.kill()
            os.close(ours)
            os.close(theirs)
    marked = {page["url"]: page["relevant"] for page in floods.run("marks", "--json").json_lines()}
    assert marked == {asked[0]: False, asked[2]: True}
