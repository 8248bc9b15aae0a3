from lxml import html

from smartspider import Collection
from tests.collection.test_learning import records


def test_topics_are_added_listed_and_removed(tmp_path, open_web):
    web, news = open_web(tmp_path), Collection(tmp_path, "")
    assert web.act("add-topic", name="two words", keywords="oven").status_code == 400
    assert web.act("add-topic", name="food", keywords="oven, flour, butter").status_code == 303
    news.add(records("food", 2))
    assert web.act("add-topic", topic="sport").status_code == 303
    (tmp_path / "own.txt").write_text("owl")
    for fields in ({"name": "x", "topic": str(tmp_path / "own.txt")}, {"name": "x"}, {"name": "food", "keywords": "a"}):
        assert web.act("add-topic", **fields).status_code == 400
    for path in ("/crawl", "/collection/topic?name=sport"):
        listed = html.fromstring(web.get(path).text).xpath("//*[contains(@class, 'followed')]//li//a/text()")
        assert listed == ["food", "2 articles", "sport", "0 articles"]
    assert web.get("/collection/topic?name=other").status_code == web.act("remove-topic", name="x").status_code == 404

    guarded = open_web(tmp_path, token="a long enough secret")
    assert guarded.act("remove-topic", name="food").status_code == 403
    assert guarded.act("add-topic", topic="health").status_code == 403
    assert "remove-topic" not in guarded.get("/collection/topic").text
    assert web.act("remove-topic", name="food").status_code == 303
    assert [topic["name"] for topic in news.topics()] == ["sport"] and len(list(news.articles())) == 2
