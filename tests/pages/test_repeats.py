"""Text that a page says of two things is kept, and text that it only shows twice is not."""

import pytest

from smartspider.pages import extract_article, parse_html
from tests.support.site import paragraphs

SAID = "The argument is a number, a reference to a cell, or a range of cells, and any text in that range is ignored."
OWN = [text for number in range(4) for text in paragraphs(number)]


def times_said(body):
    page = f"<title>Functions</title><main><article><h1>Functions</h1><p>{OWN[-1]}</p>{body}</article></main>"
    return extract_article(parse_html(page.encode(), "https://manual.test/")).text.count(SAID)


@pytest.mark.parametrize(
    "entry",
    [
        "<h2>{name}</h2><p>{own}</p><p>{said}</p>",
        "<section><h2>{name}</h2><p>{own}</p><h3>Syntax</h3><div><p>{said}</p></div></section>",
        '<section><div><h2>{name}</h2><div><a href="#{name}">link</a></div></div><p>{own}</p><p>{said}</p></section>',
        "<dl><dt>{name}(x)</dt><dd><p>{own}</p><p>{said}</p></dd></dl>",
        "<dl><dt>{name}</dt><dd><p>{own}</p><dl><dt>Int32</dt><dd><p>{said}</p></dd></dl></dd></dl>",
        "<table><tr><td><p>{name}(x)</p><p>{own} {own}</p><p>{own} {own} Again.</p><p>{said}</p></td></tr></table>",
        "<p><b>{name}</b></p><p>{own}</p><p>{said}</p>",
    ],
)
def test_a_description_stays_under_each_of_its_headings(entry):
    names = ("MEAN", "MEDIAN", "MODE")
    assert times_said("".join(entry.format(name=name, own=OWN[n], said=SAID) for n, name in enumerate(names))) == 3


def test_a_note_and_a_heading_that_recur_often_stay_each_time():
    note = f'<h4>Technical information</h4><div class="note"><div><p>{SAID}</p></div></div>'
    entries = (f"<h2>F{n}</h2><p>{paragraphs(n)[0]}</p>{note}<p>{paragraphs(n)[1]}</p>" for n in range(30))
    assert times_said("".join(entries)) == 30


STORY = f"<p>{SAID}</p><p>{OWN[0]}</p><h2>Later</h2><p>{OWN[1]}</p>"
SECTION = f"<h2>Early</h2>{STORY}"


@pytest.mark.parametrize(
    "body",
    [
        f"{STORY}<blockquote><p>{SAID}</p></blockquote><p>{OWN[2]}</p>",
        f"{STORY}<div>{SAID}</div><p>{OWN[2]}</p>",
        f"<h2>Early</h2><p>{SAID}</p><p>{OWN[0]}</p><p>{SAID}</p>",
        f'<div class="text wide">{STORY}</div><div class="text narrow">{STORY}</div>',
        f'<div class="text wide">{SECTION}</div><div class="text narrow">{SECTION}</div>',
    ],
    ids=["a pull quote", "a styled quote", "one section", "small screens", "small screens, with headings"],
)
def test_an_echo_is_dropped(body):
    assert times_said(body) == 1
