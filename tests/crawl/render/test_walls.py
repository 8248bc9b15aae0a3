"""A renderer is no way past a wall."""

from tests.support.site import article


def test_the_scripts_of_a_bot_check_are_not_run(collection, serve, browser):
    check = "<title>Just a moment...</title><p>Checking your browser.</p><script src=/solve.js></script>"
    site = serve({"/": check, "/solve.js": "location = '/a'", "/a": article(1)})
    assert "bot check" in collection.crawl(site, *browser, expect=1).err
    assert not site.asked("/solve.js")
