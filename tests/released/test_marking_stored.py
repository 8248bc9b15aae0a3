"""An article that the release stored can be marked, and comes back whole."""

from smartspider import Collection
from tests.released.stored import RECORDS, SITE


def test_its_article_leaves_the_search_with_its_copy_and_comes_back(stored):
    bees, url = Collection(stored.data), SITE + "/honey"
    before = list(bees.articles())
    bees.mark(url, False)
    assert not {url, SITE + "/reprint"} & {hit.url for hit in bees.search("harvest of honey").hits}
    bees.mark(url, None)
    assert [(page["url"], page["first_seen"], page["topics"]) for page in bees.articles()] == [
        (page["url"], page["first_seen"], page["topics"]) for page in before
    ]
    assert bees.searcher().article(SITE + "/reprint").text == RECORDS["/honey"]["text"]
