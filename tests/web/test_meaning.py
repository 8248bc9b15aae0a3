import csv

from indexer.build import build_model
from tests.support.meaning import articles, index_with_meaning
from tests.support.views import write_views


def test_every_route_searches_by_meaning_and_has_the_switch(open_web, tmp_path, tiny_encoder):
    web = open_web(index_with_meaning(tmp_path, tiny_encoder))
    page = web.get("/?q=kiper").text
    assert "Found by meaning" in page
    assert 'name="meaning" value="0"' in page
    assert "Ditemukan lewat makna" in web.get("/?q=kiper&hl=id").text
    assert 'name="meaning"' not in web.get("/?q=goalkeeper&ranking=bm25").text
    assert 'href="/?q=kiper&amp;ranking=bm25"' in web.get("/?q=kiper&meaning=1").text
    assert web.get("/api/search?q=kiper").json()["hits"][0]["by_meaning"] is True
    assert next(csv.DictReader(web.get("/search.csv?q=kiper").text.splitlines()))["by_meaning"] == "True"
    assert '<category term="by-meaning"' in web.get("/feed.atom?q=kiper").text
    for route in ("/", "/api/search", "/search.csv", "/feed.atom"):
        assert "keeper.test" in web.get(f"{route}?q=kiper").text
        assert "keeper.test" not in web.get(f"{route}?q=kiper&meaning=0").text
        assert web.get(f"{route}?q=kiper&meaning=1&ranking=bm25").status_code == 400


def test_without_vectors_there_is_no_switch_and_asking_is_refused(open_web, tmp_path):
    build_model(write_views(tmp_path, articles(others=0)))
    web = open_web(tmp_path)
    assert 'name="meaning"' not in web.get("/?q=rice").text
    for route in ("/", "/api/search", "/search.csv", "/feed.atom"):
        refusal = web.get(f"{route}?q=rice&meaning=1")
        assert (refusal.status_code, "index --meaning" in refusal.text) == (400, True)
