"""Headings with their anchors, lists and code are found over the article's text."""

import pytest

from indexer.io.outline import blocks, checked, sections
from smartspider.pages import extract_article, parse_html
from tests.support.site import article, paragraphs

PROSE = "".join(f"<p>{text}</p>" for text in paragraphs(2))
MORE = "".join(f"<p>{text}</p>" for text in paragraphs(3))


def read(markup):
    found = extract_article(parse_html(article(1, end=markup).encode(), "https://a.test/"))
    assert not found.outline or checked(found.outline, found.text) == found.outline
    return found


def links(markup):
    found = read(markup)
    return [(one.title, one.url) for one in sections("", found.text, found.outline)]


@pytest.mark.parametrize(
    ("markup", "fragment"),
    [
        ('<h2 id="x">Setting up<a class="headerlink" href="#x">¶</a></h2>{}', "#x"),  # MkDocs
        ('<section id="x"><span id="index-0"></span><h2>Setting up</h2>{}</section>', "#x"),  # Sphinx
        (
            '<div class="sect2" id="x"><div class="titlepage"><div><div><h3>Setting up</h3></div></div></div>{}</div>',
            "#x",
        ),
        ('<h2><span class="mw-headline" id="x">Setting up</span></h2>{}', "#x"),  # MediaWiki
        ('<h2 id="x"><a class="header" href="#x">Setting up</a></h2>{}', "#x"),  # mdBook
        ('<h2><a name="x"></a>Setting up</h2>{}', "#x"),
        ('<a name="x"></a>\n<!-- next --><h2>Setting<br>up</h2>{}', "#x"),
        ('<p><a id="x"></a></p><div><h2>Setting up</h2>{}</div>', "#x"),
        ('<dl><dt id="a.b()">Setting up</dt><dd>{}</dd></dl>', "#a.b()"),
        ('<h2 id="ké &quot;50%&quot;#">Setting up</h2>{}', "#k%C3%A9%20%2250%25%22%23"),
        ('<div id="advert"></div><h2>Setting up</h2>{}', None),
        ('<div id="x">' + MORE + "<h2>Setting up</h2>{}</div>", None),
    ],
)
def test_anchors(markup, fragment):
    assert links(markup.format(PROSE)) == [("Setting up", fragment)]


def test_a_heading_without_an_anchor_of_its_own_stands_for_the_section_around_it():
    markup = f'<h2 id="x">Roads</h2>{PROSE}<h3>Bridges</h3>{MORE}<h2 id="x">Rivers</h2><p>{paragraphs(4)[0]}</p>'
    assert links(markup) == [("Roads", "#x"), ("Roads", "#x"), ("Rivers", None)]


def test_a_note_does_not_end_its_section():
    note = f'<div class="note"><h3 class="title">Note</h3>{MORE}</div>'
    assert links(f'<dl><dt id="x">work_mem</dt><dd>{PROSE}{note}</dd></dl>') == [("work_mem", "#x")]


def test_lists_and_code():
    first, second, third = paragraphs(4)
    items = f"<ol><li><p>{first}</p><ul><li>{second}</li></ul></li><li>{third}</li></ol>"
    found = read(f"{items}<pre>if ready:\n    start()</pre>{PROSE}")
    assert [(one.kind, one.level, found.text[one.start : one.end]) for one in blocks(found.outline)] == [
        ("numbered", 1, first),
        ("item", 2, second),
        ("numbered", 1, third),
        ("code", 0, "if ready:\n    start()"),
    ]


def test_plain_paragraphs_have_no_outline():
    assert read(PROSE).outline is None
