"""Where synonyms come from, and which forms of a word reach them."""

import pytest

from indexer import Searcher
from indexer.analysis import stem, tokenize
from indexer.build import build_model
from indexer.build.synonyms.formats import read_synonyms
from indexer.build.synonyms.writing import find_thesaurus, starter_rules
from indexer.errors import IndexerError
from indexer.model.options import IndexOptions
from indexer.query.inflection import other_forms
from indexer.query.words import Reading

MYTHES = "{}\ncafé|3\n(noun)|bistro|shop (generic term)|desert (antonym)\n[ant]|office\n-|coffee house\n"
WORDNET = (
    "# Test\tind\thttps://example.org/\tMIT\n00000001-n\tind:lemma\tcafé\n00000002-n\tind:lemma\toffice\n"
    "00000001-n\tind:def\t0\ta place, small\n00000001-n\tlemma\tbistro\n00000001-n\tind:lemma\tcoffee_house\n"
)


def synonyms_of(word, content):
    rules = [rule for rule in read_synonyms(content, "file") if [word] in map(tokenize, rule.keys)]
    return {" ".join(tokenize(one)) for rule in rules for one in rule.synonyms} - {word}


def found(searcher, query):
    return [int(hit.url.rpartition("/")[2]) for hit in searcher.search(query, feedback=False).hits]


def english(*texts):
    return [{"text": text, "language": "en"} for text in texts]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "# café, office\n\nCafé, bistro, coffee house  # not office\n",
        "café => bistro|0.8, coffee\\,house\noffice => café",
        '"café";"bistro";"coffee house";;\r\n',
        MYTHES.format("ISO8859-1"),
        MYTHES.format("UTF-8").replace("\n", "\r\n"),
        WORDNET,
        WORDNET.upper(),
    ],
)
def test_each_format_is_known_by_its_content(text, encoding):
    assert synonyms_of("cafe", text.encode(encoding)) == {"bistro", "coffee house"}


def test_mythes_is_read_in_the_encoding_that_it_names():
    assert synonyms_of("дом", "KOI8-R\nдом|1\n-|здание\n".encode("koi8-r")) == {"здание"}


def test_a_sharp_is_no_comment():
    assert synonyms_of("csharp", b"csharp, c#, f\\#") == {"c#", "f#"}


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "no synonyms"),
        (b"car\nautomobile\n", "no synonyms"),
        (b'{"car": ["auto", "motor"]}', "no synonyms"),
        (b"PK\3\4\0\0a,b,", "no synonyms"),
        (b"UTF-8\n2\ncar|6\none, two|40\n", "no synonyms"),
        (b"a, b\nc =>\n", "line 2"),
        (b"UTF-8\ncar|1\n-|auto\nbus, coach\n", "line 4"),
    ],
)
def test_a_bad_file_is_named(content, named):
    with pytest.raises(IndexerError, match=named):
        read_synonyms(content, "file")


@pytest.mark.parametrize(
    ("language", "word", "listed", "reaches"),
    [
        *(("en", *pair.split(), True) for pair in ("cities city", "hopping hop", "hoped hope", "tariff tariffs")),
        *(("en", *pair.split(), False) for pair in ("news new", "hospitality hospital", "cares car", "car cares")),
        *(("id", *pair.split(), True) for pair in ("pemenangnya pemenang", "anak2 anak", "mengunduh unduh")),
        *(("id", *pair.split(), True) for pair in ("ditangkap menangkap", "diperbaiki memperbaiki", "berdusta dusta")),
        *(("id", *pair.split(), False) for pair in ("bekasi bekas", "kejuaraan juara", "sekolah seko")),
    ],
)
def test_inflections_reach_an_entry_and_derivations_do_not(language, word, listed, reaches):
    assert (listed in other_forms(word, [Reading(language, stem(word, language), None, False)])) == reaches


def test_the_starter_list_works_for_a_word_that_no_article_holds(indexed):
    searcher = indexed([{"text": text, "language": "id"} for text in ("Dia kampiun tinju.", "Dia tinggal di RS.")])
    assert found(searcher, "juara") == found(searcher, "juaranya") == [0]
    assert found(searcher, "rumah sakitnya") == [1]
    assert found(searcher, "wafat") == []
    assert len(starter_rules()) > 300


def test_files_are_remembered_read_again_outlived_and_forgotten(collection):
    articles = english("Two lorries stopped.", "A coach stopped.")
    collection.add([{"url": f"https://news.test/{n}", "title": ""} | one for n, one in enumerate(articles)])
    first, second = collection.write("a.txt", "truck, lorry"), collection.write("b.txt", "tram, trolley")

    def hits(*flags):
        collection.run("index", *flags)
        return [found(Searcher.open(collection.data), query) for query in ("trucks", "bus")]

    assert hits("--synonyms", first.name, "--synonyms", second) == [[0], []]
    second.write_text("bus => coach")
    first.unlink()
    assert hits() == [[0], [1]]
    assert "absent.txt" in collection.run("index", "--synonyms", "absent.txt", expect=1).err
    build_model(collection.data)
    assert found(Searcher.open(collection.data), "truck") == [0]
    assert hits("--synonyms", "none") == [[], []]


def test_run_refuses_a_missing_file_before_it_crawls(collection, serve):
    site = serve({})
    assert "absent.txt" in collection.run("run", site.url, "--synonyms", "absent.txt", expect=1).err
    assert not collection.data.exists()


def test_an_installed_thesaurus_gives_first_senses_and_has_a_switch(indexed, data, tmp_path, monkeypatch):
    assert find_thesaurus("en") is None
    (tmp_path / "dict-en").mkdir()
    (tmp_path / "dict-en" / "th_en_US_v2.dat").write_text(
        "UTF-8\nbig|2\n(adj)|large|sizeable|small (antonym)\n(adj)|pregnant\nhuge|1\n(adj)|vast\n"
    )
    monkeypatch.setenv("SMARTSPIDER_THESAURI", str(tmp_path))
    searcher = indexed(english("big", "large", "small", "pregnant"))
    assert found(searcher, "big") == [0, 1]
    assert found(searcher, "sizeable") == [0]
    assert found(searcher, "big red old wooden barn") == [0]
    for options in (IndexOptions(office_thesauri=False), IndexOptions()):
        build_model(data, options)
        assert found(Searcher.open(data), "big") == [0]


@pytest.fixture
def office(tmp_path, monkeypatch):
    monkeypatch.setenv("SMARTSPIDER_THESAURI", str(tmp_path))

    def install(language, **entries):
        lines = [f"{word}|1\n[n]|{synonyms}\n" for word, synonyms in entries.items()]
        (tmp_path / f"th_{language}_XX.dat").write_text("UTF-8\n" + "".join(lines))

    return install


def added(searcher, query):
    return {term.term for term in searcher.search(query, feedback=False).terms if term.source == "thesaurus"}


def test_libreoffice_gives_nothing_for_a_root_another_language_or_an_everyday_word(indexed, office):
    office("id", tinggal="duduk", beruang="berada|berduit")
    office("en", lima="capital of peru|bean")
    texts = ["meninggal", "tinggal", "duduk", "beruang berduit", "kaki lima", "lima hari", *["berada"] * 30]
    searcher = indexed([*texts, *english("Lima bean", "capital", "out of Peru")])
    assert added(searcher, "tinggalnya") == {"duduk"}
    assert added(searcher, "meninggal") == added(searcher, "kaki lima") == set()
    assert added(searcher, "beruang") == {"berduit"}


def test_loose_matches_alone_are_announced_and_feed_nothing(indexed, office):
    office("en", big="large|0|u", large="big")
    searcher = indexed(english(*["large hive honey"] * 3, *["hive honey"] * 3, "0 u"))
    for ranking in ("best", "bm25", "cosine"):
        result = searcher.search("big", ranking=ranking, thesaurus=True, feedback=True)
        assert result.total == 3 and [term.term for term in result.terms] == ["big", "large"]
        assert result.notices[0].startswith("No article matches the query itself")


@pytest.mark.parametrize(("real", "total"), [(0, 10), (4, 10), (12, 12)])
def test_loose_synonyms_only_fill_the_first_page(indexed, office, real, total):
    office("en", big="large", large="big")
    searcher = indexed(english(*["big"] * real, *["large"] * 15))
    by_date = searcher.search("big", sort="date")
    assert (by_date.matches, by_date.total) == (real, total)
    assert searcher.search("big", feedback=False, counts=True).counts["language"] == {"en": total}


def test_a_synonym_phrase_is_marked_only_as_a_whole(indexed, tmp_path):
    (tmp_path / "own.txt").write_text("lima, city of kings")
    searcher = indexed(["Of all places, the City of Kings is a city of note."], synonyms=(str(tmp_path / "own.txt"),))
    (hit,) = searcher.search("lima", feedback=False).hits
    assert [hit.snippet[start:end] for start, end in hit.highlights] == ["City", "of", "Kings"]


def test_a_word_that_only_begins_alike_weighs_little(indexed):
    searcher = indexed(english("install a statistic tool", "one instance", "the statistician"))
    weights = {term.term: term.weight for term in searcher.search("install statistic tool", feedback=False).terms}
    assert (weights["statistician"], weights["instance"]) == (0.5, 0.2)
