import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.analysis import stem, stop_words, tokenize
from indexer.analysis.tokens import token_spans
from indexer.io.decoding import decode_text
from indexer.io.printing import printable


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hari Ibu, dan THE end.", "hari ibu dan the end"),
        ("C++, C# and .NET; c++17", "c++ c# and .net c++ 17"),
        ("example.net page#top a+b", "example net page top a b"),
        ("COVID-19 anak-anak pg_dump", "covid 19 anak anak pg dump"),
        ("Python 3.11. Rp10.000,50 in 2024, 5", "python 3.11 rp 10000.50 in 2024 5"),
        ("Don’t say ‘Jum’at’ or l'homme", "don't say jum'at or l homme"),
        ("Café cafe\u0301 Straße İzmir Łódź ﬁne ＡＢＣ", "cafe cafe strasse izmir lodz fine abc"),
        ("infor\u00admasi a\u00a0b Word™ x—y", "informasi a b word x y"),
        ("日本語 Москва हिन्दी 한국어", "日 本 語 москва हिन्दी 한국어"),
        ("U.K. U.K UK u.s.a., the U.K.'s e.g. С.Ш.А.", "uk uk uk usa the uk's eg сша"),
        ("Ph.D. Ph.D PhD S.Kom., M.Sc S.Pd.I. S.I.Kom LL.M. A.Md.Keb", "phd phd phd skom msc spdi sikom llm amdkeb"),
        ("the U.K.Then plan B.The end.A cat, plan B.I'm", "the uk then plan b the end a cat plan b i'm"),
        ("J.K.Rowling J. K. Rowling M.Ali George W. Bush", "jk rowling jk rowling m ali george w bush"),
        ("t.co x.com a.b.example.com m.si.co.id a.out", "t co x com a b example com m si co id a out"),
        ("ASP.NET .NET6 C#.NET wasp.net .network", "asp .net .net 6 c# .net wasp net network"),
        ("1.500.000 1,500,000 15,00,000 12,000km 1.250.000.000", "1500000 1500000 1500000 12000km 1250000000"),
        ("Rp50.000 Rp 50.000 Rp. 50.000,00 Rp50.000,- IDR50,000.00", "rp 50000 " * 4 + "idr 50000"),
        ("1.500,75 1,500.75 1500,75 3.14 1,5 0.125 0,125", "1500.75 1500.75 1500.75 3.14 1.5 0.125 0.125"),
        ("192.168.100.200 1.2.300 12.03.2024", "192.168.100.200 1.2.300 12.03.2024"),
        ("10.00 2024.100 1,2,3", "10.00 2024.100 1,2,3"),
        ("10³ 10²³ 10⁻³ 1½ CO₂ 5 m² H₂O", "10 3 10 23 10 3 1 1 2 co2 5 m2 h2o"),
        ("\x00\ud800 … 🙂", ""),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("aCé#+.'’ 1,netßİ³0rp½日\u0301\u00adि"))
def test_spans_agree_with_tokens(text):
    text = unicodedata.normalize("NFC", text)
    spans = list(token_spans(text))
    assert [token for token, _, _ in spans] == tokenize(text)
    assert all(0 <= start < end <= len(text) for _, start, end in spans)


def test_a_span_covers_the_thing_as_written():
    text = "Ph.D. ﬁne: 10³ for Rp1.500,00 in the U.K."
    shown = [text[start:end] for _, start, end in token_spans(text)]
    assert shown == ["Ph.D", "ﬁne", "10", "³", "for", "Rp", "1.500,00", "in", "the", "U.K"]


def test_the_first_analysis_gives_what_it_gave():
    assert tokenize("U.K. Rp50.000,00 10³ ASP.NET", 1) == ["u", "k", "rp50.000,00", "103", "asp", "net"]
    assert stem("meninggal", "id", 1) == "tinggal"


@pytest.mark.parametrize(
    ("word", "language", "expected"),
    [
        ("pemasangan", "id", "pasang"),
        ("meninggal", "id", "meninggal"),
        ("meninggalnya", "id", "meninggal"),
        ("meninggalkan", "id", "tinggal"),
        ("pemerintahan", "id", "pemerintah"),
        ("anak2", "id", "anak"),
        ("apache2", "id", "apache2"),
        ("c++", "id", "c++"),
        ("москва", "id", "москва"),
        ("crawling", "en", "crawl"),
        ("debian's", "en", "debian"),
        ("crawling", "de", "crawling"),
        ("crawling", None, "crawling"),
    ],
)
def test_stems(word, language, expected):
    assert stem(word, language) == expected


def test_stop_words_are_tokens_without_a_subject():
    words = stop_words("id") | stop_words("en")
    assert all(tokenize(word) == [word] for word in words)
    assert {"yang", "the"} <= words
    assert not {"kerja", "ibu", "baru", "system", "fire"} & words
    assert stop_words("de") == stop_words(None) == frozenset()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_files_as_people_save_them(encoding):
    assert decode_text("café “x”\r\nb\rc\n".encode(encoding)) == "café “x”\nb\nc\n"


def test_printable_text_cannot_act_on_a_terminal():
    assert printable("a\x1b[31mb\x1b]0;title\x07c\r\nd\x08\x9b2J\u202e\ud800é\x1b") == "abc dé"
