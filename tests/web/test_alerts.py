from smartspider import Collection
from tests.support.receivers import SECRET


def test_alerts_are_listed_only_for_those_who_may_crawl(tmp_path, open_web):
    news = Collection(tmp_path, "")
    news.add_alert("<i>ours</i>", "honey", to=[f"json://127.0.0.1/{SECRET}"])
    owner, visitor = open_web(tmp_path), open_web(tmp_path, names=["search.example"])
    page = owner.get("/collection").text
    assert "&lt;i&gt;ours" in page and "json://..." in page and SECRET not in page
    assert owner.get("/api/status").json()["collection"]["alerts"] == news.alerts()
    assert ["runs" in web.get("/api/status").json()["collection"] for web in (owner, visitor)] == [True, False]
    for path in ("/collection", "/api/status"):
        reply = visitor.get(path)
        assert reply.status_code == 200 and "ours&" not in reply.text and "honey" not in reply.text
