import pytest

from indexer.query.amounts import parse_pay
from indexer.query.parsing import parse_query

READ = {
    ">=8000000": ("", 8_000_000, None),
    "8.000.000": ("", 8_000_000, None),
    ">8,000,000": ("", 8_000_001, None),
    "<8jt": ("IDR", 0, 7_999_999),
    "<= 7,5 juta": ("IDR", 0, 7_500_000),
    "=8.25JT": ("IDR", 8_250_000, 8_250_000),
    "≥Rp. 8.000.000,00": ("IDR", 8_000_000, None),
    "5-8jt": ("IDR", 5_000_000, 8_000_000),
    "500rb..2jt": ("IDR", 500_000, 2_000_000),
    "500000-2jt": ("IDR", 500_000, 2_000_000),
    "Rp5 juta - Rp8 juta": ("IDR", 5_000_000, 8_000_000),
    ">=$3.5k": ("USD", 3500, None),
    "SGD 3,000..4,000": ("SGD", 3000, 4000),
    " 8jt": ("IDR", 8_000_000, None),
    " >= 5000 USD": ("USD", 5000, None),
    "8 000 000": ("", 8_000_000, None),
}


@pytest.mark.parametrize("typed", READ)
def test_an_amount_is_read_whole_and_leaves_the_other_words(typed):
    for text in (f"guru salary:{typed} kimia", f"(guru AND salary:{typed}) kimia"):
        assert parse_query(text).tokens == ["guru", "kimia"] and not parse_query(text).notices
    (condition,) = parse_query(f"guru salary:{typed} kimia").conditions
    assert parse_pay(condition.words[0]) == READ[typed]


@pytest.mark.parametrize(
    "typed", ["tinggi", ">=", ">>5", "8m", "1.2.3", "9..5", ">5-8", "$5jt", "1e9", "9" * 400, "-5"]
)
def test_a_bad_amount_gets_a_notice(typed):
    query = parse_query(f"guru salary:{typed}")
    assert [one.code for one in query.notices] == ["no_amount"] and not query.conditions


def test_a_sentence_with_a_colon_is_words():
    for text in ("unhashable type: list", "author: Budi", "salary: negotiable"):
        query = parse_query(text)
        assert query.tokens == text.lower().replace(":", "").split() and not query.conditions and not query.notices


def test_a_number_after_a_whole_amount_is_a_word():
    assert parse_query("salary:8000000 100 persen").tokens == ["100", "persen"]
