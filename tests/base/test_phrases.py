"""The catalogues agree with each other and with the source, and a phrase keeps its code wherever it travels."""

import ast
import marshal
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import smartspider
from smartspider.base import phrases
from smartspider.base.phrases import Phrase, in_language, joined, phrase, wordings
from smartspider.base.recognising import recognised
from smartspider.store.records import FIELDS
from smartspider.visits.outcomes import DISCOVERY, UNCHANGED, Status

SCORED = phrase("score.below", score=0.71, needed=1.5, digits=2, terms="gol, {liga}")


def placeholders(wording):
    forms = [wording] if isinstance(wording, str) else wording
    return {frozenset(part[1:] for part in Formatter().parse(form) if part[1] is not None) for form in forms}


def test_each_language_has_the_same_codes_and_placeholders():
    english, *others = (
        {code: placeholders(wording) for code, wording in wordings(language).items()} for language in phrases.LANGUAGES
    )
    assert others and all(other == english for other in others)


def test_the_source_uses_every_code_and_no_other_and_gives_each_its_values():
    known = wordings("en")
    like_a_code = re.compile(rf"(?:{'|'.join({code.partition('.')[0] for code in known})})\.[a-z_]+")
    used = {f"outcome.{name}" for name in (*Status, UNCHANGED)} | {f"kind.{kind}" for kind in DISCOVERY}
    for path in Path(smartspider.__file__).parent.rglob("*.py"):
        source = path.read_text("utf-8")
        for node in ast.walk(ast.parse(source)) if "smartspider.base.phrases import" in source else ():
            if isinstance(node, ast.Constant) and like_a_code.fullmatch(str(node.value)):
                used |= {node.value} - {path.name for path in Path(smartspider.__file__).parent.glob("web/*/*")}
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "phrase":
                given = {keyword.arg for keyword in node.keywords}
                for code in (part.value for part in ast.walk(node.args[0]) if isinstance(part, ast.Constant)):
                    if not code.endswith(".") and code.count(".") == 1 and None not in given:
                        assert {name for form in placeholders(known[code]) for name, *_ in form} <= given, code
    # The labels of `why` are looked up by the names of its facts.
    assert used == {code for code in known if not code.startswith("field.")}
    assert {f"field.{name}" for name in FIELDS if name not in ("text", "outline")} <= known.keys()


def test_a_phrase_is_its_english_sentence_and_keeps_its_code_on_the_way():
    reason = joined("; ", [phrase("topic.spared", reason=SCORED), None, "", "a user's words"])
    now = "scored 0.71, below the 1.50 needed; matched: gol, {liga}; a user's words"
    assert reason == f"stored under an earlier topic or threshold; now {now}"
    for same in (pickle.loads(pickle.dumps(reason)), phrases.from_json(phrases.to_json(reason)), str(OSError(reason))):
        assert in_language(same, "id") == (
            "disimpan menurut topik atau ambang sebelumnya; "
            "kini skornya 0,71, di bawah ambang 1,50; yang cocok: gol, {liga}; a user's words"
        )
    assert marshal.loads(marshal.dumps(phrases.worded({"all": [reason]}))) == {"all": [reason]}


def test_a_filter_reaches_the_values_in_every_language():
    reason = joined("; ", [phrase("check.failed", reason=phrase("copy.of", url="a\0b")), "c\0d"])
    clean = phrases.cleaned(reason, lambda text: text.replace("\0", " "))
    assert in_language(clean, "id") == "pemeriksaan terakhir gagal: salinan dari a b; c d"


@pytest.mark.parametrize(
    "reason",
    [
        phrase("queue.waiting"),
        phrase("fetch.private", host="a.test", address="10.0.0.1"),
        phrase("fetch.timeout", seconds=0.5),
        phrase("page.text_cut", n=1_000_000),
        phrase("listing.no_sitemap", reason=phrase("fetch.http", status=404, name="Not Found")),
        phrase("learned.from_words", words="owl, nest", reason=SCORED),
        joined("; ", [SCORED, phrase("score.against", terms="cuaca"), phrase("robots.nofollow")]),
    ],
)
def test_a_reason_stored_as_text_is_recognised(reason):
    found = recognised(phrases.plain(reason))
    assert found == reason and in_language(found, "id") == in_language(reason, "id") != reason


@pytest.mark.parametrize("text", ["", "it is not for us", "mine; yours", "longer than 1,2 characters", "a; " * 5000])
def test_other_text_stays_as_it_is(text):
    assert recognised(text) == text and not isinstance(recognised(text), Phrase)
