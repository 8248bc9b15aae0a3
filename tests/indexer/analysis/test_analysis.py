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
        ("Python 3.11. Rp10.000,50 in 2024, 5", "python 3.11 rp10.000,50 in 2024 5"),
        ("Don’t say ‘Jum’at’ or l'homme", "don't say jum'at or l homme"),
        ("Café cafe\u0301 Straße İzmir Łódź ﬁne ＡＢＣ", "cafe cafe strasse izmir lodz fine abc"),
        ("infor\u00admasi a\u00a0b Word™ x—y", "informasi a b word x y"),
        ("日本語 Москва हिन्दी 한국어", "日 本 語 москва हिन्दी 한국어"),
        ("\x00\ud800 … 🙂", ""),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("aCé#+.'’ 1,netßİ½日\u0301\u00adि"))
def test_spans_agree_with_tokens(text):
    text = unicodedata.normalize("NFC", text)
    spans = list(token_spans(text))
    assert [token for token, _, _ in spans] == tokenize(text)
    assert all(0 <= start < end <= len(text) for _, start, end in spans)


@pytest.mark.parametrize(
    ("word", "language", "expected"),
    [
        ("pemasangan", "id", "pasang"),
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
