import pickle
import random

import pytest
from xxhash import xxh3_64_intdigest

from smartspider.base.article import Article
from smartspider.base.errors import UserError
from smartspider.duplicates import make_detector
from smartspider.duplicates.simhash import MAX_BITS, _key_masks, simhash

both_methods = pytest.mark.parametrize("method", ["overlap", "simhash"])


def prose(seed, sentences=20):
    """Sentences of ten made-up words."""
    rng = random.Random(seed)
    return " ".join(
        " ".join("".join(rng.choices("abdegiklmnorstu", k=6)) for _ in range(10)) + "." for _ in range(sentences)
    )


def copies(a, b, method="overlap", same_site=False, **thresholds):
    """The decision as a store reaches it: by keys, then digests, then fingerprints."""
    detector = make_detector(method, **thresholds)
    a, b = (detector.fingerprint(each if isinstance(each, Article) else Article("", each)) for each in (a, b))
    decision = detector.is_copy(a, b, same_site=same_site)
    assert decision == detector.is_copy(b, a, same_site=same_site)
    if decision:
        assert a.keys[0] == b.keys[0] or len(set(a.keys) & set(b.keys)) >= detector.min_shared_keys
        assert detector.may_be_copy(a.digest, b.digest)
    return decision


@both_methods
@pytest.mark.parametrize("text", ["", "word", "\ud800", prose(1)], ids=["empty", "word", "surrogate", "long"])
def test_fingerprints_can_be_stored(method, text):
    fingerprint = make_detector(method).fingerprint(Article(text[:9], text))
    assert pickle.loads(pickle.dumps(fingerprint)) == fingerprint
    assert len(set(fingerprint.keys)) == len(fingerprint.keys) > 0
    assert all(-(2**63) <= key < 2**63 for key in fingerprint.keys)


@both_methods
def test_a_reprint_is_a_copy_and_another_text_is_not(method):
    assert copies(Article("One", prose(1)), Article("Two", f"JAKARTA - {prose(1).upper()} (ant)"), method)
    assert not copies(prose(1), prose(2), method)


@both_methods
def test_short_texts_are_copies_only_when_identical(method):
    articles = [Article("", text) for text in ("", "C", "C++", "!", "dog bites man", "man bites dog")]
    articles += [Article("Rain", ""), Article("Sun", ""), Article("Rain", "See below"), Article("Sun", "See below")]
    articles += [Article("", f"{prose(1, 1)} {word}") for word in ("rises", "falls")]
    for a in articles:
        assert [b for b in articles if copies(a, b, method)] == [a]


@both_methods
@pytest.mark.parametrize("sentences", [1, 3, 8])
def test_a_quotation_is_no_copy(method, sentences):
    assert not copies(prose(1, sentences), prose(1, sentences) + " " + prose(2, 30), method)


@both_methods
def test_scripts_without_spaces(method):
    text = "".join(map(chr, random.Random(1).sample(range(0x4E00, 0x9000), 300)))
    assert copies(text, "新聞" + text, method)


def test_a_cut_copy_is_the_smaller():
    detector = make_detector("overlap")
    assert copies(prose(1, 10), prose(1, 20))
    assert detector.fingerprint(Article("", prose(1, 10))).size < detector.fingerprint(Article("", prose(1, 20))).size


def test_notices_from_one_template_differ():
    notice = prose(1) + " The index closed at {} after {} trades worth {} million."
    assert not copies(notice.format("6,244.2", 310, 43), notice.format("6,190.8", 295, 51))
    assert copies(notice.format("6,244.2", 310, 43), notice.format("6.244,2", 310, 44))


def test_numbers_that_one_side_adds_make_no_template():
    assert copies(f"{prose(1)} It cost 40.", f"Photo 3 of 12. {prose(1)} It cost 40.")


def test_adverts_of_one_employer_differ():
    a, b = (Article(f"Wanted: {job}", f"We need a {job}. {prose(1)}") for job in ("driver", "nurse"))
    assert not copies(a, b, same_site=True)
    assert not copies(a, b, same_site=False)
    assert copies(a, Article("Print version", a.text + " Print"), same_site=True)


@pytest.mark.parametrize(("place", "same"), [("Medan", False), ("Kota Bogor", True), (None, True)])
def test_one_advert_for_two_places(place, same):
    assert copies(Article("Driver", prose(1), place="Bogor"), Article("Driver", prose(1), place=place)) == same


def test_sibling_pages_of_a_manual_differ():
    a, b = (Article(f"{name} function", f"{name} trims. {prose(1)} See LTrim, RTrim.") for name in ("LTrim", "RTrim"))
    assert not copies(a, b, same_site=True)


def test_numbers_in_replaced_sentences_make_no_template():
    assert copies(f"{prose(1)} Only 12 of the 40 came.", f"Tickets cost 7 or even 9 euros. {prose(1)}")


def test_simhash_is_the_weighted_vote_of_term_hashes():
    weights = {"flood": 3, "river": 2, "bridge": 2, "rain": 1}
    votes = [
        sum(w if xxh3_64_intdigest(t.encode()) >> bit & 1 else -w for t, w in weights.items()) for bit in range(64)
    ]
    assert simhash(weights) == sum(1 << bit for bit, vote in enumerate(votes) if vote > 0)


@pytest.mark.parametrize("bits", range(MAX_BITS + 1))
def test_values_within_the_threshold_share_a_key(bits):
    rng, masks = random.Random(bits), _key_masks(bits)
    for _ in range(200):
        difference = sum(1 << bit for bit in rng.sample(range(64), bits))
        assert any(difference & mask == 0 for mask in masks)


def test_simhash_thresholds():
    text, joined = prose(1), prose(1).replace(".", ",", 3)
    assert copies(text, joined, "simhash", sentence_difference=3, simhash_bits=0)
    assert not copies(text, joined, "simhash", sentence_difference=2)
    assert copies(text, prose(1, 22), "simhash", simhash_bits=20)
    assert not copies(text, prose(1, 22), "simhash", simhash_bits=0)


@pytest.mark.parametrize("option", [{"simhash_bits": -1}, {"simhash_bits": 32}, {"sentence_difference": -1}])
def test_a_bad_threshold_names_its_flag(option):
    with pytest.raises(UserError, match=next(iter(option)).replace("_", "-")):
        make_detector("simhash", **option)
