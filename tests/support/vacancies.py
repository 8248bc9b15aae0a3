"""A few made-up vacancies, and an article, as rows of the views."""

import sqlite3
from contextlib import closing

from indexer.build import build_model
from indexer.io.fields import NAMES
from tests.support.views import write_views


def job(organisation, place, employment, least=None, most=None, currency=None, period=None):
    pay = {"salary_min": least, "salary_max": most, "salary_currency": currency, "salary_period": period}
    return {"type": "job", "organisation": organisation, "place": place, "employment": employment, **pay}


FIELDS = [
    job("Tokobaru", "Medan, Sumatera Utara", "full-time", 7e6, 9e6, "IDR", "month") | {"expires": "2099-01-31"},
    job("Bank Lumbung", "Medan; remote", "part-time; contract", 6e7, 6e7, "IDR", "year"),
    job("BANK LUMBUNG", "Surabaya", "full-time", 25.5, None, "USD", "hour"),
    job("Al-Azhar", "Jakarta Utara", None, None, 12e6, None, "month"),
    job("Sumatera", "Utara", "internship", 9e6, 9e6, "IDR", None),
    {"type": "article", "author": "Siti Rahma"},
]
TEXTS = [f"Dicari teknisi jaringan nomor{n}." for n in range(5)] + ["Teknisi dari Medan menulis tentang surabayo."]


def index_vacancies(data, fields=FIELDS, texts=TEXTS):
    write_views(data, [])
    with closing(sqlite3.connect(data / "crawl.sqlite")) as connection:
        present = {name for (name,) in connection.execute("SELECT name FROM pragma_table_info('index_articles')")}
        for name in set(NAMES) - present:
            connection.execute(f"ALTER TABLE index_articles ADD {name}")
    build_model(write_views(data, [{"text": text, **one} for text, one in zip(texts, fields, strict=True)]))
    return data
