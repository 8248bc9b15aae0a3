import csv
import io
import os
import sys

import pytest

from smartspider.base.errors import UserError
from smartspider.cli import main
from smartspider.exchange.exporting import replacing
from tests.support.command import Collection
from tests.support.site import Site, article, listing, paragraphs

LONG = "".join(f"={n} 🙂 kata;=x\n" for n in range(6000))
RECORDS = [
    {"url": "https://a.test/1#b", "title": "=1+1", "text": ' Café, "x"\n\'=y', "published": "2024-04-03T10:15+07:00"},
    {"url": "https://a.test/2", "title": "@home", "text": LONG, "author": "-Nan", "expires": "2030-01-01"},
]
RECORDS[0] |= {"type": "job", "employment": "contract; other", "salary": "€15.25-1.500 an hour", "place": "A; B"}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """It has a copy that was met before its original, a listing and a failure."""
    collection = Collection(tmp_path_factory.mktemp("source"))
    copy = article(1, head='<link rel="canonical" href="/original">', text=[*paragraphs(1), "And a few more words."])
    site = Site({"/": listing(["/copy", "/absent"]), "/copy": copy, "/original": article(1)})
    collection.crawl(site)
    site.close()
    collection.add(RECORDS)
    return collection


@pytest.fixture(scope="module")
def expected(source):
    return articles(source)


def articles(collection):
    changing = dict.fromkeys(("fetched_at", "depth", "reason"))
    return {url: page | changing for url, page in collection.pages().items() if page["text"]}


@pytest.mark.parametrize("flags", [["out.jsonl.gz"], ["out.csv"], ["out.csv", "--delimiter", ";"], ["out.parquet"]])
def test_export_then_import_gives_the_same_articles(source, expected, collection, flags):
    source.run("export", "--all", "--output", collection.folder / flags[0], *flags[1:])
    assert "left out" not in collection.run("import", flags[0]).err
    assert articles(collection) == expected
    assert sorted(page["status"] for page in expected.values()) == ["duplicate", "kept", "kept", "kept"]
    assert expected[RECORDS[0]["url"]]["salary_monthly"] == 260_000


def test_no_cell_is_a_formula_or_too_long_for_excel(source):
    out = source.run("export", "--format", "csv").out
    assert out.startswith("\ufeffurl,") and "text_continued_2" in out
    cells = [cell for row in csv.reader(io.StringIO(out)) for cell in row]
    assert "'=1+1" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(UserError, match="No space"), replacing(tmp_path / "out.csv") as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]


def test_the_database_is_never_the_output(source):
    assert "own database" in source.run("export", "-o", source.data / "crawl.sqlite", expect=2).err


def test_parquet_without_pyarrow_names_the_remedy(source, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert main(source.words("export", "--format", "parquet")) == 1
    assert "pip install pyarrow" in capsys.readouterr().err


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_parquet_never_goes_to_a_terminal(source):
    leader, follower = os.openpty()
    with os.fdopen(leader), os.fdopen(follower), source.start("export", "--format", "parquet", stdout=follower) as run:
        assert "--output" in run.communicate(timeout=60)[1] and run.returncode == 2
