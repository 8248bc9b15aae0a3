import pytest

from smartspider.pages import MAX_NESTING, detect_language, extract_article, normalise_date, parse_html

PARAGRAPHS = [
    "Warga desa bergotong royong membersihkan saluran air supaya sawah mereka tidak lagi terendam saat hujan turun.",
    "Kepala desa mengatakan bahwa pekerjaan itu akan selesai dalam dua pekan, karena banyak pemuda yang ikut membantu.",
    "Setelah saluran bersih, para petani berencana menanam padi lebih awal dan menjual hasilnya ke pasar di kota.",
]
BODY = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
MENU = "<ul>" + "".join(f"<li><a href=/{n}>Berita pilihan hari ini nomor {n}</a></li>" for n in range(30)) + "</ul>"


def read(head="", body=f"<h1>Saluran air</h1>{BODY}"):
    html = f"<html><head>{head}</head><body><nav>{MENU}</nav><article>{body}</article><footer>© 2021</footer>"
    return extract_article(parse_html(html.encode(), "http://www.kabar.test/2020/01/02/a"))


def test_an_article_without_its_headline_menu_or_a_guessed_date():
    article = read("<title>Saluran air | Koran Desa</title>")
    assert (article.title, article.language, article.published) == ("Saluran air", "id", None)
    assert article.text.split("\n") == PARAGRAPHS


@pytest.mark.parametrize("wrapper", ["", "<main>", "<article>", "<div class=content>", "<nav><main>"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_short_page_keeps_its_paragraphs_and_nothing_else(wrapper, count):
    paragraphs = "".join(f"<p>{text}</p>" for text in PARAGRAPHS[:count])
    html = f"<header><a href=/>Beranda</a></header>{wrapper}<h1>Saluran air</h1>{paragraphs}<footer>© Kabar</footer>"
    assert extract_article(parse_html(html.encode(), "http://a.test/")).text.split("\n") == PARAGRAPHS[:count]


def test_paragraphs_set_in_divs():
    assert read(body=BODY.replace("p>", "div>")).text.split("\n") == PARAGRAPHS


def test_text_near_the_nesting_limit_is_kept():
    assert PARAGRAPHS[2] in read(body="<div>" * (MAX_NESTING - 5) + BODY).text


@pytest.mark.parametrize("body", ["", MENU, f"<h1>Indeks</h1><p>Terbaru:</p>{MENU}"], ids=["empty", "bare", "labelled"])
def test_a_list_of_links_is_no_article(body):
    assert read(body=body).text == ""


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("", "Saluran air"),
        ("<title>Kabar</title>", "Saluran air"),
        ("<title>Banjir surut - Kabar.test</title>", "Banjir surut"),
        ("<title>Kabar | Banjir surut</title>", "Banjir surut"),
        ("<title>Jakarta - Bandung macet</title>", "Jakarta - Bandung macet"),
        ('<title>x</title><meta property=og:title content="Banjir &amp; lumpur">', "Banjir & lumpur"),
    ],
)
def test_title(head, expected):
    assert read(head).title == expected


@pytest.mark.parametrize(
    "head",
    [
        '<meta property="article:published_time" content="2024-04-03T10:15:00+0700">',
        '<script type="application/ld+json">{"@graph": [1, {"datePublished": "2024-04-03T10:15+07:00"}]}</script>',
        '<script type="application/ld+json">{broken</script><meta name=pubdate content="2024/04/03 10:15 WIB">',
    ],
)
def test_published(head):
    assert read(head).published == "2024-04-03T10:15:00+07:00"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2024-04-03", "2024-04-03"),
        ("20240403", "2024-04-03"),
        ("2024-04-03T10:15:30.123Z", "2024-04-03T10:15:30+00:00"),
        ("2024-04-03 10:15", "2024-04-03T10:15:00"),
        ("Wed, 03 Apr 2024 10:15:00 -0330", "2024-04-03T10:15:00-03:30"),
        ("April 3rd, 2024 at 12:05 a.m. GMT+7", "2024-04-03T00:05:00+07:00"),
        ("Rabu, 3 Nopember 2004 pukul 10.15 WITA", "2004-11-03T10:15:00+08:00"),
        ("03/04/2024, 10:15 WIB", "2024-04-03T10:15:00+07:00"),
        ("25/04/2024", "2024-04-25"),
        ("04/25/2024", "2024-04-25"),
        ("1712139300", "2024-04-03T10:15:00+00:00"),
        ("2024-04-03T99:00", "2024-04-03"),
        *[(value, None) for value in ("03/04/2024", "2024-02-30", "0001-01-01", "2024", "kemarin", "")],
    ],
)
def test_normalise_date(value, expected):
    assert normalise_date(value) == expected


@pytest.mark.parametrize(
    ("text", "hint", "expected"),
    [
        (" ".join(PARAGRAPHS), "en-US", "id"),
        ("Harga cabai naik lagi menjelang lebaran", None, "id"),
        ("Kerajaan berkata bahawa syarikat itu ditutup kerana banjir.", None, "ms"),
        ("The river rose overnight and the bridge was closed.", "id", "en"),
        ("Die Katze schläft seit Stunden auf dem Sofa.", "en", "de"),
        ("今日は町に新しい図書館ができました。", None, "ja"),
        ("Linux", None, None),
        ("Linux", "in_ID", "id"),
        ("12 345", "EN-gb", "en"),
        ("", "{{lang}}", None),
    ],
)
def test_detect_language(text, hint, expected):
    assert detect_language(text, hint) == expected
