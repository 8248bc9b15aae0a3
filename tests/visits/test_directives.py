import pytest

from smartspider.visits.directives import header_directives


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["NoIndex, nofollow"], {"noindex", "nofollow"}),
        (["otherbot: noindex, nofollow", "noarchive"], {"noarchive"}),
        (["otherbot: nofollow, SmartSpider: none"], {"none"}),
        (["unavailable_after: Friday, 25 Jun 2010 15:00:00 PST, noindex"], {"noindex"}),
        (["max-image-preview: none", "smartspider: max-image-preview: none"], set()),
    ],
)
def test_header_directives(values, expected):
    assert header_directives(values) == expected
