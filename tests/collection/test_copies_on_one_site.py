import pytest

from smartspider.base.article import Article
from smartspider.duplicates import make_detector
from tests.support.site import paragraphs


@pytest.mark.parametrize(("title", "is_copy"), [("Council opens the new harbour bridge", True), ("Options", False)])
def test_an_edited_story_under_its_own_headline_is_a_copy_on_its_own_site(title, is_copy):
    detector = make_detector("overlap")
    texts = paragraphs(1, 6), paragraphs(1, 4) + paragraphs(2, 3)[1:]
    first, edited = (detector.fingerprint(Article(title, "\n".join(text))) for text in texts)
    assert detector.is_copy(first, edited, same_site=True) == is_copy


@pytest.mark.parametrize("years", [(2020, 2999), (2999, 2020)])
def test_an_advert_that_is_posted_again_is_kept_over_its_expired_self(collection, years):
    text = "\n".join(paragraphs(1))
    collection.add({"url": f"https://jobs.test/{year}", "text": text, "expires": f"{year}-01-31"} for year in years)
    assert list(collection.pages(status="kept")) == ["https://jobs.test/2999"]
