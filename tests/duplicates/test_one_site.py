import pytest

from smartspider.article import Article
from smartspider.duplicates import make_detector
from tests.support.site import paragraphs


@pytest.mark.parametrize(("title", "is_copy"), [("Council opens the new harbour bridge", True), ("Options", False)])
def test_an_edited_story_under_its_own_headline_is_a_copy_on_its_own_site(title, is_copy):
    detector = make_detector("overlap")
    texts = paragraphs(1, 6), paragraphs(1, 4) + paragraphs(2, 3)[1:]
    first, edited = (detector.fingerprint(Article(title, "\n".join(text))) for text in texts)
    assert detector.is_copy(first, edited, same_site=True) == is_copy
