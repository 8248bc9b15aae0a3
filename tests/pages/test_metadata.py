import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartspider.pages import extract_article, language, parse_html
from tests.support.site import article, listing, paragraphs

TITLE = "Warga membersihkan saluran air"
INDONESIAN = [
    "Warga desa bergotong royong membersihkan saluran air supaya sawah mereka tidak lagi terendam saat hujan turun,"
    " dan pekerjaan itu dimulai sejak pagi dengan alat yang mereka bawa dari rumah.",
    "Kepala desa mengatakan bahwa pekerjaan itu akan selesai dalam dua pekan, karena banyak pemuda yang ikut membantu"
    " dan pemerintah kabupaten sudah mengirim dua truk untuk mengangkut lumpur.",
    "Setelah saluran bersih, para petani berencana menanam padi lebih awal dan menjual hasilnya ke pasar di kota,"
    " yang dapat dicapai dalam satu jam dengan sepeda motor dari balai desa.",
]
APRIL = "2024-04-03T10:15:00+07:00"


def read(byline="", *, head="", top="", above="", end="", lang="id", title=TITLE, heading=TITLE):
    body = "".join(f"<p>{text}</p>" for text in (INDONESIAN if lang == "id" else paragraphs(1)))
    html = (
        f"<html lang={lang}><head><title>{title}</title>{head}</head><body>{top}<article>{above}<h1>{heading}</h1>"
        f"<div>{byline}</div><div class=content>{body}</div>{end}</article><footer>© 2021 Kabar</footer>"
    )
    return extract_article(parse_html(html.encode(), "http://www.kabar.test/a"))


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("title", "heading", "expected"),
    [
        ("Banjir surut | Kabar Online", "", "Banjir surut"),
        ("Banjir surut Halaman 2 - Kabar.test", "", "Banjir surut"),
        ("Banjir surut | Daerah | Koran Desa", "Banjir surut", "Banjir surut"),
        ("Koran Desa » Banjir di hulu surut", "Banjir di hulu surut", "Banjir di hulu surut"),
        ("Banjir Hulu Surut, Ini Faktanya", "Banjir di hulu mulai surut", "Banjir di hulu mulai surut"),
        ("Banjir surut", "Masuk ke akun Anda", "Banjir surut"),
        ("Banjir &amp;amp; lumpur", "Kabar", "Banjir & lumpur"),
    ],
)
def test_title(title, heading, expected):
    assert read(title=title, heading=heading).title == expected


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("Kabar.test - 03/04/2024, 10:15 WIB", APRIL),
        ("Rabu, 03 Apr 2024 10:15 WIB", APRIL),
        ("<span>Sari Dewi</span><span>Rabu, 3 April 2024 | 10.15 WIB</span>", APRIL),
        ("10:15 WIB | Rabu, 3 April 2024", APRIL),
        ("Jum'at, 6 Pebruari 2004 pukul 08.05 WITA", "2004-02-06T08:05:00+08:00"),
        ("3 Nop. 2004 - 21:00 WIT", "2004-11-03T21:00:00+09:00"),
        ("03-04-2024", "2024-04-03"),
        ("Diperbarui 5 Mei 2024, Diterbitkan 3 Agt 2023", "2023-08-03"),
        ("<p>Diperbarui</p><p>5 Mei 2024</p>", None),
        ('<time datetime="2024-04-03T10:15+07:00">2 jam lalu</time>', APRIL),
        ('Diperbarui <time datetime="2024-04-03T10:15+07:00">2 jam lalu</time>', None),
        ("Warga di Balai Desa, Rabu (3/4/2024)", None),
        ("Jembatan itu dibangun pada 17 Agustus 1995.", None),
        ("Batas lamaran: 3 April 2024", None),
        ("1 - 3 April 2024", None),
        ("3 April 2924", None),
        ("<div class=related><a href=/b>Harga cabai</a><p>3 April 2024</p></div>", None),
    ],
)
def test_indonesian_bylines(byline, expected):
    assert read(byline).published == expected


@pytest.mark.parametrize(
    ("byline", "lang", "expected"),
    [
        ("By Ann Lee | Sept. 3, 2024 at 4:05 p.m. EDT", "en", "2024-09-03T16:05:00-04:00"),
        ("Posted on the 3rd of April 2024 by ann", "en", "2024-04-03"),
        ("03/04/2024", "en-GB", "2024-04-03"),
        ("03/04/2024", "en-US", None),
        ("Last updated: April 3, 2024", "en", None),
    ],
)
def test_english_bylines(byline, lang, expected):
    assert read(byline, lang=lang).published == expected


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"above": "<div>Rabu, 3 April 2024 10:15 WIB</div>"}, APRIL),
        ({"end": "<footer>Diterbitkan 3 April 2024 10:15 WIB</footer>"}, APRIL),
        ({"top": "<header>Rabu, 3 April 2024 10:15 WIB</header>"}, None),
        ({"top": "<div>Rabu, 3 April 2024</div>"}, None),
        ({"top": "<div id=page><div class=header>Rabu, 3 April 2024</div>"}, None),
        ({"end": "<div class=comments><p>Posted 3 April 2024</p><p>Bagus</p></div>"}, None),
        ({"end": "<div><a href=/b>Harga cabai</a> <time datetime=2024-04-03>3 April 2024</time></div>"}, None),
        ({"end": "<div class=comment><meta itemprop=datePublished content=2024-04-03>Bagus</div>"}, None),
        ({"head": linked({"@type": "ImageObject", "datePublished": "2024-04-03"})}, None),
    ],
)
def test_only_the_articles_own_date_counts(where, expected):
    assert read(**where).published == expected


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        *[(value, APRIL) for value in ("2024-04-03", "2024/04/03 10:15:00", "2024-04-03T03:15Z", "2024-04-03T10:15Z")],
        ("2024-04-03 08:00:00", "2024-04-03T08:00:00"),
        ("2024-04-01", "2024-04-01"),
    ],
)
def test_a_byline_completes_a_meta_tag_that_it_agrees_with(stated, expected):
    assert read("3 April 2024 10:15 WIB", head=f'<meta name=pubdate content="{stated}">').published == expected


def test_of_several_linked_articles_the_pages_own_is_read():
    items = [
        {"@type": "NewsArticle", "headline": "Harga cabai", "datePublished": "2020-01-01", "author": "Budi"},
        {"@type": "NewsArticle", "headline": TITLE, "datePublished": APRIL, "author": [{"@id": "#s"}, "Adi"]},
        {"@type": "Person", "@id": "#s", "name": "Sari Dewi"},
    ]
    found = read(head=linked({"@graph": items}).replace("]}<", ",]};<"))
    assert (found.published, found.author) == (APRIL, "Sari Dewi, Adi")


@pytest.mark.parametrize(
    ("byline", "meta", "expected"),
    [
        ("Oleh Sari Dewi pada 3 April 2024", "", "Sari Dewi"),
        ("Penulis: Sari Dewi | Editor: Budi", "Redaksi", "Sari Dewi"),
        ("Sari Dewi - kabarNews", "", "Sari Dewi"),
        ("By Ann Lee and Bo Tan, April 3, 2024", "", "Ann Lee and Bo Tan"),
        ("<a rel=author href=/s>Sari Dewi</a>", "", "Sari Dewi"),
        ("", "Sari Dewi", "Sari Dewi"),
        ("Oleh karena itu warga bekerja", "", None),
        *[("", meta, None) for meta in ("admin", "Kabar Cyber Media", "https://social.test/sari")],
    ],
)
def test_author(byline, meta, expected):
    assert read(byline, head=f'<meta name=author content="{meta}">').author == expected


def advert(found):
    return found.organisation, found.place, found.expires


def job(title, until):
    place = {"address": {"addressLocality": "Medan", "addressCountry": {"name": "ID"}}}
    fields = {"hiringOrganization": {"name": "PT Air"}, "jobLocation": [place], "datePosted": "2020-01-02"}
    return {"@type": "JobPosting", "title": title, "validThrough": until, **fields}


def test_a_job_advert():
    found = read(head=linked(job(TITLE, "2020-02-01T00:00")))
    assert (*advert(found), found.published) == ("PT Air", "Medan, ID", "2020-02-01", "2020-01-02")


def test_a_job_advert_in_microdata():
    byline = (
        "<p itemprop=hiringOrganization itemscope><b itemprop=name>PT Air</b></p><p itemprop=jobLocation itemscope>"
        "<b itemprop=address itemscope><i itemprop=addressLocality>Medan</i></b></p>"
        "<meta itemprop=validThrough content=2020-02-01><meta itemprop=datePosted content=2020-01-02>"
    )
    found = read(byline, top="<div itemscope itemtype=https://schema.org/JobPosting>")
    assert (*advert(found), found.published) == ("PT Air", "Medan", "2020-02-01", "2020-01-02")


def test_an_event_lasts_through_its_last_day_and_its_date_is_not_the_pages():
    event = {"@type": "SocialEvent", "name": TITLE, "organizer": "Karang Taruna", "location": {"name": "Balai Desa"}}
    found = read("3 April 2024", head=linked([{**event, "startDate": f"2024-04-0{day}T09:00"} for day in (3, 5)]))
    assert (*advert(found), found.published) == ("Karang Taruna", "Balai Desa", "2024-04-05", None)


@pytest.mark.parametrize(
    "data",
    [
        {"@type": "Event", "name": "Konser akhir tahun", "endDate": "2020-01-01"},
        [job("Akuntan", "2020-01-01"), job("Perawat", "2020-01-01")],
        [{"@type": "NewsArticle", "headline": TITLE}, job("Akuntan", "2020-01-01")],
    ],
)
def test_adverts_beside_an_article_do_not_make_it_expire(data):
    assert advert(read(head=linked(data))) == (None, None, None)


def test_an_expired_advert_leaves_the_search_results(collection, serve):
    pages = {
        path: article(number, title="Beekeeper wanted", head=linked(job("Beekeeper", until)))
        for number, (path, until) in enumerate({"/closed": "2020-02-01", "/open": "2990-02-01"}.items())
    }
    site = serve({"/": listing(pages), **pages})
    collection.crawl(site)
    collection.run("index")
    assert set(collection.pages(site, "kept")) == set(pages)
    assert [hit["url"] for hit in collection.search("beekeeper")["hits"]] == [site.url + "/open"]


KEYS = (
    "@id @graph name author url mainEntity datePublished validThrough jobLocation address publisher hiringOrganization"
)
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.just(APRIL),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["JobPosting", "Article", "WebSite", 1]), st.dictionaries(st.sampled_from(KEYS.split()), ANY_JSON)
)
def test_linked_data_of_any_shape_spoils_nothing(kind, fields):
    found = read(head=linked({"@type": kind, **fields}))
    assert all(value is None or isinstance(value, str) for value in (found.author, found.published, *advert(found)))
    assert found.text.split("\n") == INDONESIAN


def test_ordinary_pages_do_not_load_the_language_model(monkeypatch):
    monkeypatch.setattr(language, "language_model", lambda: pytest.fail("loaded the model"))
    assert read().language == "id"
    assert language.detect_language("Options for the server", "en") == "en"
    assert extract_article(parse_html(listing(["/a"]).encode(), "http://a.test/")).text == ""


def event(**fields):
    return {"@type": "Event", "name": TITLE, "startDate": "2020-01-04T08:00", **fields}


SIDE_JOB = (
    "<div itemscope itemtype=https://schema.org/JobPosting><b itemprop=title>{}</b>"
    "<meta itemprop=validThrough content=2020-02-01><meta itemprop=datePosted content=2020-01-02></div>"
).format
OTHER_STORY = {"@type": "NewsArticle", "headline": "Harga cabai", "url": "http://kabar.test/b"}


@pytest.mark.parametrize(
    "where",
    [
        {"head": linked(job("Akuntan", "2020-02-01"))},
        {"head": linked(job("Warga", "2020-02-01"))},
        {"head": linked([{"@type": "Article", "headline": TITLE}, job("Akuntan", "2020-02-01")])},
        {"head": linked(event(name="Saluran air", organizer="Karang Taruna"))},
        {"head": linked(OTHER_STORY | {"datePublished": "2020-01-02"})},
        {"top": f"<aside>{SIDE_JOB(TITLE)}</aside>"},
        {"top": f"<div class=sidebar>{SIDE_JOB('Akuntan')}</div>"},
        {"top": SIDE_JOB("Akuntan")},
    ],
)
def test_data_about_something_else_gives_no_field(where):
    found = read(**where)
    assert (*advert(found), found.published) == (None, None, None, None)


@pytest.mark.parametrize(
    ("title", "fields"),
    [
        ("Lowongan Kerja PT Air", {}),
        ("Staf Gudang di Medan", {}),
        ("Staf Gudang (kontrak enam bulan, gaji menarik)", {}),
        ("Dibutuhkan segera staf gudang yang teliti dan jujur", {}),
        ("Job details", {}),
        ("Bergabunglah dengan kami", {"url": "https://kabar.test/a"}),
        ("Bergabunglah dengan kami", {"description": f"<p>{INDONESIAN[0]}</p>"}),
    ],
)
def test_a_vacancy_under_another_title_keeps_its_fields(title, fields):
    found = read(head=linked(job("Staf Gudang", "2020-02-01") | fields), title=title, heading=title)
    assert (found.expires, found.published) == ("2020-02-01", "2020-01-02")


@pytest.mark.parametrize(
    ("fields", "expires"),
    [
        ({"eventSchedule": {"repeatFrequency": "P1W", "endDate": "2099-12-26"}}, "2099-12-26"),
        ({"eventSchedule": [{"endDate": "2020-03-01"}, {"endDate": "2020-06-01"}]}, "2020-06-01"),
        ({"eventSchedule": {"byDay": "Saturday", "startDate": "2020-01-04"}, "endDate": "2020-01-04T12:00"}, None),
        ({"eventSchedule": {"byDay": "Saturday"}, "endDate": "2020-09-01"}, "2020-09-01"),
        ({"subEvent": [event(startDate="2020-01-09"), event(endDate="2020-01-09T12:00")]}, "2020-01-09"),
        ({"startDate": ["2020-01-04", "2020-02-04"]}, "2020-02-04"),
        ({"duration": "P3D"}, "2020-01-07"),
        ({"@type": "EventSeries"}, None),
        ({"eventStatus": "https://schema.org/EventPostponed"}, None),
    ],
)
def test_an_event_lasts_to_its_last_time(fields, expires):
    assert read(head=linked(event(**fields))).expires == expires


@pytest.mark.parametrize(
    ("byline", "lang", "expected"),
    [
        ("July 3, 2024 4:05 PM ET", "en", "2024-07-03T16:05:00-04:00"),
        ("Jan. 3, 2024, 4 p.m. ET", "en", "2024-01-03T16:00:00-05:00"),
        ("9:30 AM CT, Wed April 3, 2024", "en", "2024-04-03T09:30:00-05:00"),
        ("December 3, 2024 16:05 (MT)", "en", "2024-12-03T16:05:00-07:00"),
        ("March 10, 2024 3:30 am Pacific Time", "en", "2024-03-10T03:30:00-07:00"),
        ("November 3, 2024 1:30 am ET", "en", "2024-11-03T01:30:00"),
        ("January 3, 2024 4:05 pm CST", "en", "2024-01-03T16:05:00-06:00"),
        ("2024-01-03 16:05 CST", "en", "2024-01-03T16:05:00"),
        ("3 April 2024 10:15 PT Lumbung", "id", "2024-04-03T10:15:00"),
        ("03/04/24, 10:15 WIB", "id", APRIL),
        ("Rabu, 3 Apr 24 10:15 WIB", "id", APRIL),
        ("03-Apr-98", "en", "1998-04-03"),
        ("Apr 3, '24", "en", "2024-04-03"),
        ("12/25/23", "en", "2023-12-25"),
        ("03/04/24", "en", None),
        ("24/04/03", "en", None),
        ("3 Apr 10:15", "en", None),
        ("3 April 20 Orang", "id", None),
        ("17 Agustus 45", "id", None),
        ("Versi 3.4.24", "id", None),
    ],
)
def test_american_zones_and_two_digit_years(byline, lang, expected):
    assert read(byline, lang=lang).published == expected
