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
    assert "irrelevant, since 2" in floods.run("why", "a.test/1").out
    assert "Marks: 0 relevant, 1 irrelevant." in floods.run("status").out
    assert "has no mark" in floods.run("mark", "a.test/2", "--clear").err
    assert "--relevant" in floods.run("mark", "a.test/1", expect=2).err
