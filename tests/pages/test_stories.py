"""One article, whole: pages with several stories, many comments or very many paragraphs."""

import pytest

from smartspider.crawl.inspecting import _article
from smartspider.exchange.fields import target_of
from smartspider.exchange.saved_page import page_entry
from smartspider.pages import extract_article, parse_html
from smartspider.visits.cleaning import clean
from smartspider.visits.visit import Visit
from tests.pages.test_body import MENU, as_html
from tests.support.site import paragraphs

TITLES = ["Saluran air kota diperbaiki", "Harga beras naik lagi", "Pasar induk mulai sepi", "Jalan tol baru dibuka"]
OPENINGS = [paragraphs(n)[0] for n in range(50)]
FOOTER = "<footer>Hak cipta dilindungi undang-undang.</footer>"


def lines_of(body, title=TITLES[0]):
    page = f"<html><head><title>{title} - Kabar</title></head><body>{MENU}{body}{FOOTER}</body></html>"
    return extract_article(parse_html(page.encode(), "https://kabar.test/a")).text.splitlines()


def filled(template, numbers):
    return "".join(
        template.format(n=n, title=TITLES[n % 4], text=as_html(paragraphs(n, 3)), date=f"{n + 1} Juni 2024")
        for n in numbers
    )


def kept(lines):
    """The stories of which there is a paragraph, and those of which there are all."""
    return [[n for n in range(4) if how(text in lines for text in paragraphs(n, 3))] for how in (any, all)]


PLAIN = "<article><h1>{title}</h1>{text}</article>"
LINKED = "<article><h2><a href='/pos/{n}'>{title}</a></h2>{text}</article>"
WORDPRESS = (
    "<article class='post-{n} post hentry'><header><h1 class='entry-title'><a href='https://kabar.test/?p={n}'>{title}"
    "</a></h1><div class='entry-meta'>{date}</div></header><div class='entry-content'>{text}</div></article>"
)
BLOGGER = (
    "<div class='date-outer'><h2 class='date-header'>{date}</h2><div class='post hentry'><h3 class='post-title'>"
    "<a href='/2024/06/{n}.html'>{title}</a></h3><div class='post-body'>{text}</div></div></div>"
)
PORTAL = (
    "<div class='detail'><h1 class='judul'>{title}</h1><div>{date} 10:15 WIB</div><div class='isi'>{text}</div></div>"
)
BARE = "<div><h1>{title}</h1>{text}</div>"
FLAT = "<h1>{title}</h1><div>{date}</div>{text}"


@pytest.mark.parametrize("wrapper", ["{}", "<div class='infinite-scroll'>{}</div>", "<div id='x'>{}</div>"])
@pytest.mark.parametrize(
    ("first", "later"), [*((one, one) for one in (PLAIN, WORDPRESS, BLOGGER, PORTAL, BARE, FLAT)), (PLAIN, LINKED)]
)
def test_preloaded_stories_are_left_out(first, later, wrapper):
    body = filled(first, [0]) + wrapper.format(filled(later, [1, 2, 3]))
    assert kept(lines_of(f"<main>{body}</main>")) == [[0], [0]]


@pytest.mark.parametrize("later", [BARE, BARE.replace("h1", "h2"), BARE.replace("h1", "h3")])
@pytest.mark.parametrize("first", [PLAIN, BARE])
def test_stories_in_a_box_named_as_the_next_are_left_out(first, later):
    body = f"{filled(first, [0])}<div class='next-articles'>{filled(later, [1, 2])}</div>"
    assert kept(lines_of(body)) == [[0], [0]]


def test_the_title_says_which_story_is_the_page_s():
    assert kept(lines_of(filled(PORTAL, range(4)), TITLES[2])) == [[2], [2]]


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("top", ["", "<h1>Catatan Kota</h1><p>Tulisan warga</p>"])
@pytest.mark.parametrize(
    "post",
    [
        *(LINKED, WORDPRESS, BLOGGER, "<h2><a href='/pos/{n}'>{title}</a></h2><small>{date}</small>{text}"),
        "<div><h2><a href='/pos/{n}'>{title}</a></h2>{text}</div>",
        "<article><a href='/pos/{n}'><h2>{title}</h2></a>{text}</article>",
        "<article><h2>{title}</h2><time>{date}</time>{text}<a href='/pos/{n}'>Permalink</a></article>",
        "<div class='entry'><a href='/pos/{n}'>{date}</a><h3>{title}</h3>{text}</div>",
        "<div class='post'><h2>{title}</h2>{text}<a href='/pos/{n}#komentar'>{n} komentar</a></div>",
    ],
)
def test_a_front_page_of_whole_posts_is_no_article(post, top, count):
    assert lines_of(f"{top}<main>{filled(post, range(count))}</main>", "Catatan Kota") == []


@pytest.mark.parametrize("link", ["{date}", "<a href='#p{n}'>{date}</a>", "<a href='/a#p{n}'>Permalink</a>"])
def test_posts_with_no_pages_of_their_own_stay(link):
    posts = filled(f"<div class='entry'><h2>{{title}}</h2><p>{link}</p>{{text}}</div>", range(4))
    assert kept(lines_of(f"<h1>Catatan Kota</h1><main>{posts}</main>", "Catatan Kota"))[1] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "frame", ["<article>{}{}</article>", "<div>{}<div>{}</div></div>", "<main><article>{}</article>{}</main>"]
)
@pytest.mark.parametrize(
    "part",
    [
        "<article><time>10:1{n}</time><h2>{title}</h2>{text}</article>",
        "<article class='live-post'><h2><a href='/a?post={n}'>{title}</a></h2><p>{date}</p>{text}</article>",
        "<article><h2><a href='#p{n}'>{title}</a></h2>{text}</article>",
        "<div class='post'><h3>10.1{n} WIB: {title}</h3>{text}</div>",
        "<article><h1>{n}. {title}</h1>{text}</article>",
        "<article class='item'><h2><a href='https://toko{n}.test/'>{title}</a></h2>{text}</article>",
        "<article class='slide'><h2>{title}</h2>{text}</article>",
        "<div><h2>{title}</h2>{text}</div>",
        "<h2><a href='/ulasan/{n}'>{title}</a></h2>{text}",
        "<section><h1>{title}</h1>{text}</section>",
        "<h1>{title}</h1>{text}",
    ],
)
def test_live_blogs_and_lists_stay_whole(frame, part):
    body = frame.format(filled("<h1>{title}</h1>{text}", [0]), filled(part, [1, 2, 3]))
    assert kept(lines_of(body))[1] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("count", "frame", "each"),
    [
        (10_000, "<article>{}</article>", "<p>{}</p>"),
        (2000, "<div>{}</div>", "{}<br><br>"),
        (2000, "<div class='has-sidebar'>{}</div>", "<div>{}</div>"),
        (2000, "<main>{}</main>", "<section><h2>Pasal</h2><p>{}</p></section>"),
        (2000, "<ol>{}</ol>", "<li>{}</li>"),
        (200, "{}", "<p>{}</p>"),
        (400, "{}", "<p>{}</p>"),
    ],
)
def test_a_very_long_text_is_kept_whole(count, frame, each):
    texts = [f"{OPENINGS[n % 50][: 20 + n * 37 % 200].strip()} alinea {n}." for n in range(count)]
    lines = lines_of(f"<h1>{TITLES[0]}</h1>" + frame.format("".join(map(each.format, texts))))
    assert [line for line in lines if line != "Pasal"] == texts


@pytest.mark.parametrize("count", [3, 60, 500])
@pytest.mark.parametrize("length", [1, 3])
@pytest.mark.parametrize(
    ("frame", "each"),
    [
        ("<div id='comments'><ol class='comment-list'>{}</ol></div>", "<li><article><b>Budi</b>{}</article></li>"),
        ("{}", "<div class='comment'>{}</div>"),
        ("<div class='komentar'>{}</div>", "{}"),
        ("<section><h3>500 Komentar</h3>{}</section>", "<div><b>Budi</b>{}</div>"),
        ("<section><h2>Comments</h2>{}</section>", "<div><i>Budi</i>{}</div>"),
        ("<h3>500 Responses to “Saluran”</h3><ol>{}</ol>", "<li><cite>Budi</cite>{}</li>"),
    ],
)
def test_comments_stay_out_however_many(frame, each, length, count):
    replies = "".join(each.format(f"<p>{paragraphs(9 + n % 50)[0]} Salam {n}.</p>") for n in range(count))
    post = paragraphs(0, length)
    assert lines_of(f"<article><h1>{TITLES[0]}</h1>{as_html(post)}{frame.format(replies)}</article>") == post


def test_a_short_article_above_long_teasers_is_no_listing():
    teasers = filled(LINKED.replace("{text}", "<small>{date}</small>{text}"), [1, 2, 3])
    assert paragraphs(0)[0] in lines_of(f"<article><h1>{TITLES[0]}</h1><p>{paragraphs(0)[0]}</p></article>{teasers}")


def test_an_exponent_in_the_headline_keeps_its_value():
    page = f"<title>Kadar 103 kali ambang</title><h1>Kadar 10<sup>3</sup> kali ambang</h1>{as_html(paragraphs(0))}"
    assert extract_article(parse_html(page.encode(), "https://kabar.test/a")).title == "Kadar 10^3 kali ambang"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (filled(PLAIN, [0]), "its text was cut at the limit of 300 characters"),
        (filled(LINKED, range(3)), "a list of posts"),
    ],
    ids=["cut", "front page"],
)
def test_crawl_import_and_inspect_say_the_same(body, said, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("smartspider.pages.extraction.MOST_CHARACTERS", 300)
    url, html = "https://kabar.test/a", f"<title>Catatan Kota</title>{body}".encode()
    crawled = Visit(target_of(url))
    clean(crawled, parse_html(html, url), None)
    imported = page_entry("a.html", url, parse_html(html, url), html).visit
    assert (crawled.article, crawled.reason, crawled.note) == (imported.article, imported.reason, imported.note)
    assert said in (crawled.reason or crawled.note)
    assert len(crawled.article.text) <= 300

    (tmp_path / "a.html").write_bytes(html)
    assert _article(str(tmp_path / "a.html")) == crawled.article
    assert said in capsys.readouterr().err


def test_a_long_text_of_mixed_markup_is_whole_and_its_many_comments_stay_out():
    kinds = ["<p>{}</p>", "<p class='b'>{}</p>", "<ul><li>{}</li></ul>", "<blockquote>{}</blockquote>", "<div>{}</div>"]
    texts = [f"{OPENINGS[n % 50][:150].strip()} alinea {n}." for n in range(2500)]
    story = "".join(kinds[n % 5].format(text) for n, text in enumerate(texts[:1000]))
    body = f"<article><h1>{TITLES[0]}</h1><div>{story}</div><div id='comments'>{as_html(texts[1000:])}</div></article>"
    assert lines_of(body) == texts[:1000]
