"""What vacancies and events say of themselves in their markup."""

import html

import pytest

from indexer.io.outline import blocks
from smartspider.pages import extract_article, parse_html
from smartspider.pages.empty import needs_scripts
from smartspider.pages.pay import read_employment, read_salary
from tests.pages.test_metadata import INDONESIAN, TITLE, job, linked, read

NOTHING = (None,) * 5
DESCRIPTION = f"<h3 id=x>Tugas</h3><p>{INDONESIAN[0]}</p><ul><li>R&amp;D, umur &lt; 30</li></ul><script>x()</script>"


def pay(found):
    return found.salary_min, found.salary_max, found.salary_currency, found.salary_period, found.salary_monthly


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Rp 8.000.000", (8e6, 8e6, "IDR", "month", 8e6)),
        ("Rp. 8.000.000,- s/d Rp. 9.500.000,00", (8e6, 9.5e6, "IDR", "month", 9.5e6)),
        ("IDR 8,000,000 - 12,000,000 per year", (8e6, 12e6, "IDR", "year", 1e6)),
        ("Rp8-10,5 juta/bulan", (8e6, 10.5e6, "IDR", "month", 10.5e6)),
        ("Rp 800rb - 1,2jt seminggu", (8e5, 1.2e6, "IDR", "week", 5.2e6)),
        ("Rp 150.000", (15e4, 15e4, "IDR", None, None)),
        ("mulai dari 5 juta", (5e6, None, None, None, None)),
        ("Up to £48k a year + 25 days holiday", (None, 48e3, "GBP", "year", 4e3)),
        ("£36,000 + 25 days holiday a month", (36e3, 36e3, "GBP", None, None)),
        ("$15.50 to $18/hr", (15.5, 18, None, "hour", 3120)),
        ("45 000 € p.a.", (45e3, 45e3, "EUR", "year", 3750)),
        ("₹12,00,000 per annum", (12e5, 12e5, "INR", "year", 1e5)),
        ("USD 2000 bi-weekly", (2000, 2000, "USD", None, None)),
        ("8000000.00", (8e6, 8e6, None, None, None)),
        *[(one, NOTHING) for one in ("Negotiable", "Competitive + 401k", "13th month pay", "0", "-5", "9" * 400)],
        *[(one, NOTHING) for one in (0, -1, True, float("nan"), float("inf"), 10**400, [], {})],
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_salary_in_words(written, expected):
    assert read_salary(written) == expected


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"currency": "IDR", "value": {"value": 6e7, "unitText": "YEAR"}}, (6e7, 6e7, "IDR", "year", 5e6)),
        ({"value": {"minValue": "30", "maxValue": 15, "value": 0}, "unitText": "hour"}, (15, 30, "USD", "hour", 5200)),
        ({"minValue": 900, "maxValue": 0, "unitCode": "MON", "currency": "Rp"}, (900, None, "IDR", "month", 900)),
        ([{"value": ""}, {"value": {"@value": "120"}, "unitText": "DAY"}], (120, 120, "USD", "day", 2600)),
        (5000, (5000, 5000, "USD", None, None)),
        ({"value": {"value": {"value": [[]]}}, "currency": 7}, NOTHING),
    ],
)
def test_a_salary_in_markup(stated, expected):
    assert pay(read(head=linked(job(TITLE, "") | {"baseSalary": stated, "salaryCurrency": "usd"}))) == expected


def test_kinds_of_employment():
    assert read_employment(["CONTRACTOR", "FULL_TIME, Magang"]) == "full-time; contract; internship"
    assert read_employment(["International", "Temperature"]) is None


def test_types_and_places():
    towns = [{"addressLocality": f"Kota {number}", "addressRegion": "Sumatera Utara"} for number in range(20)]
    more = {"jobLocation": {"address": towns}, "jobLocationType": ["TELECOMMUTE"], "employmentType": ["PART_TIME"]}
    found = read(head=linked(job(TITLE, "") | more))
    assert (found.type, found.employment) == ("job", "part-time")
    assert found.place.split("; ")[-2:] == ["Kota 19, Sumatera Utara", "Remote"]
    assert [read(head=head).type for head in ("", linked({"@type": "MusicEvent", "name": TITLE}))] == [
        "article",
        "event",
    ]


def test_microdata():
    page = (
        f"<div itemscope itemtype=https://schema.org/JobPosting><h1 itemprop=title>Sopir</h1><p>{INDONESIAN[0]}</p>"
        "<b itemprop=employmentType>Full-time</b><p itemprop=baseSalary itemscope><meta itemprop=currency content=IDR>"
        "<span itemprop=value itemscope><data itemprop=minValue value=4000000>empat</data>"
        "<i itemprop=maxValue>5.000.000</i><meta itemprop=unitText content=MONTH></span></p></div>"
    )
    found = extract_article(parse_html(page.encode(), "http://a.test/1"))
    assert (found.employment, *pay(found)) == ("full-time", 4e6, 5e6, "IDR", "month", 5e6)


def shell(item, body="<div id=root>Loading...</div>", path="/1"):
    markup = linked(item).replace("()</", "()<\\/")
    page = f"<title>Portal</title>{markup}<body>{body}<script src=a.js></script>".encode()
    url = f"http://a.test{path}"
    return extract_article(parse_html(page, url)), needs_scripts(page, parse_html(page, url))


@pytest.mark.parametrize("description", [DESCRIPTION, html.escape(DESCRIPTION), html.escape(html.escape(DESCRIPTION))])
def test_a_description_in_markup_alone_is_the_text(description):
    found, is_shell = shell(job("Sopir", "") | {"description": description})
    assert (found.title, found.language, found.type, is_shell) == ("Sopir", "id", "job", False)
    assert found.text == f"Tugas\n{INDONESIAN[0]}\nR&D, umur < 30"
    assert [(block.kind, block.anchor) for block in blocks(found.outline)] == [("heading", ""), ("item", "")]


def test_a_plain_description_keeps_its_lines_and_signs():
    text = f"{INDONESIAN[0]}\nKuasai List<String> & SQL"
    assert shell(job("Sopir", "") | {"description": text})[0].text == text


def test_an_advert_of_another_page_is_not_the_text():
    vacancy = job("Sopir", "") | {"description": INDONESIAN[0]}
    event = {"@type": "Event", "name": "Pesta Panen", "description": INDONESIAN[0]}
    for item in (vacancy | {"url": "http://a.test/2"}, vacancy | {"description": "Sopir"}, event):
        found, is_shell = shell(item)
        assert is_shell and found.type == "article"
    assert shell(event, path="/pesta-panen")[0].text == INDONESIAN[0]
    assert shell(vacancy, "".join(f"<a href=/{n}>Berita {n}</a>" for n in range(9)))[0].type == "article"
    assert "Sopir" not in read(head=linked(job(TITLE, "") | {"description": "Sopir truk. " * 9})).text
