import importlib.util
import os

import pytest

from tests.support.parts import need


@pytest.fixture
def browser():
    """The flags that render with Chromium."""
    need(importlib.util.find_spec("scrapy_playwright"), "the `browser` extra is not installed")
    from smartspider.crawl.render.browser import find_chromium

    need(find_chromium(), "Chromium is not installed")
    return ["--render", "browser"]


@pytest.fixture
def splash():
    url = need(os.environ.get("SMARTSPIDER_TEST_SPLASH"), "set SMARTSPIDER_TEST_SPLASH=$(.ci/splash start)")
    return ["--render", "splash", "--splash-url", url]


@pytest.fixture(params=["browser", "splash"])
def render(request):
    return request.getfixturevalue(request.param)
