import io

import openpyxl
import pytest
from parsel import Selector

from indexer.query.conditions import FIELD_FILTERS
from tests.support.vacancies import FIELDS, TEXTS, index_vacancies
from tests.web.conftest import serving

HOSTILE = '=1+1 "><img src=x onerror=alert(1)> {0} OR -site:x \u202e\x1b[31m'
ODD = dict.fromkeys(("author", "organisation", "place", "type", "employment", "salary_currency"), HOSTILE)


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    odd = ODD | {"salary_min": 5, "salary_period": "month", "expires": HOSTILE}
    with serving(index_vacancies(tmp_path_factory.mktemp("portal"), [*FIELDS, odd], [*TEXTS, "teknisi aneh"])) as web:
        yield web


def page(web, **parameters):
    reply = web.get("/", params=parameters)
    assert reply.status_code == 200
    return Selector(reply.text)


def test_a_vacancy_shows_its_fields_in_both_languages(portal):
    lines = {
        "en": "Tokobaru Medan, Sumatera Utara Full-time IDR 7,000,000–9,000,000 a month Closes 31 Jan 2099",
        "id": "Tokobaru Medan, Sumatera Utara Penuh waktu IDR 7.000.000–9.000.000 per bulan Ditutup 31 Jan 2099",
    }
    for language, line in lines.items():
        assert page(portal, q="org:tokobaru", hl=language).css(".hit-fields").xpath("normalize-space()").get() == line
    assert "mulai USD 25,50 per jam" in page(portal, q="place:surabaya", hl="id").get()
    assert "bukan jumlah" in page(portal, q="salary:tinggi", hl="id").get()


def test_each_value_of_a_facet_gives_what_it_counts(portal):
    counts = portal.get("/api/search?q=teknisi&counts=1").json()["counts"]
    links = page(portal, q="teknisi").css("#filters .choices a::attr(href)").getall()
    for name in set(FIELD_FILTERS) - {"topic"}:
        assert sum(f"&{name}=" in link for link in links) == len(counts[name]) > 1
        for value, count in counts[name].items():
            assert portal.get("/api/search", params={"q": "teknisi", name: value}).json()["total"] == count
    assert counts["place"]["Medan"] == 1


def test_a_collection_without_fields_has_no_such_facets(web):
    shown = page(web, q="river")
    links = "".join(shown.css("#filters a::attr(href)").getall())
    assert shown.css(".hit") and not shown.css(".hit-fields") and not any(f"{name}=" in links for name in FIELD_FILTERS)


def test_a_bad_amount_in_the_address_is_refused(portal):
    assert portal.get("/api/search?q=teknisi&salary=tinggi").is_client_error


def test_hostile_fields_stay_text(portal):
    shown = page(portal, q="teknisi", org=HOSTILE)
    assert not shown.css("[onerror]") and "\u202e" not in shown.get() and "\x1b" not in shown.get()
    assert shown.css(".hit-fields").xpath("string()").get().count("<img src=x") == 6
    assert portal.get("/search.csv?q=%2Baneh").text.count("'=1+1") == 7
    sheet = openpyxl.load_workbook(io.BytesIO(portal.get("/search.xlsx?q=%2Baneh").content)).active
    cells = {heading.value: cell for heading, cell in zip(*sheet.rows, strict=True)}
    assert {cells[name].data_type for name in ODD} == {"s"} and cells["salary_min"].value == 5


def test_a_card_names_the_employer_and_the_place(portal):
    shown = page(portal)
    assert ["Al-Azhar", "Jakarta Utara"] in [card.css("bdi::text").getall() for card in shown.css(".cards a")]
    assert not shown.css(".cards img")
