"""A small English collection with vectors, which Indonesian queries can find only by meaning."""

import random
import string

from indexer.build import build_model
from indexer.model.options import IndexOptions
from tests.support.views import write_views


def filler(seed, count):
    """Made-up words, which the tiny encoder takes to be unrelated."""
    pick = random.Random(seed).choices
    return " ".join("".join(pick(string.ascii_lowercase[2:], k=9)) for _ in range(count)) + "."


TEXTS = {
    "rice": "Rice prices rose after the harvest.",
    "market": "Rice prices at the city market.",
    "flood": "Heavy rain: the river overflowed, and a flood submerged homes.",
    "keeper": "The goalkeeper of the football match.",
    "bears": "Bears sleep.",
    "long": f"{filler('before', 130)}\n\n{'Doctor, medicine, vaccine. ' * 40}Zebra.\n\n{filler('after', 130)}",
    "code": f"Kopi ZX-4471 {filler('code', 60)}",
    "coffee": "Coffee, coffee.",
}
DETAILS = {"rice": {"published": "2024-01-05"}, "market": {"published": "2024-06-01", "title": "Stalls"}}


def articles(texts=TEXTS, others=150):
    named = [{"url": f"https://{name}.test/", "text": text} | DETAILS.get(name, {}) for name, text in texts.items()]
    return [{"language": "en"} | one for one in named + [{"text": filler(seed, 12)} for seed in range(others)]]


def index_with_meaning(data, encoder, records=None):
    options = IndexOptions(meaning=True, meaning_model=str(encoder), office_thesauri=False)
    build_model(write_views(data, records or articles()), options)
    return data


def names(hits):
    return [hit.url.removeprefix("https://").removesuffix(".test/") for hit in hits]
