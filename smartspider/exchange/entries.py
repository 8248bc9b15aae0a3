"""What every reader of a file yields."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from indexer.io.fields import FIELDS
from smartspider.collection.hearsay import Redirect, Revisit
from smartspider.visits.visit import Visit

MOST_RECORD_BYTES = 20 * 2**20
TOO_LONG = f"longer than the limit of {MOST_RECORD_BYTES >> 20} MB"

# Model-written: what people call the fields, in English and Indonesian.
_OTHER_NAMES = {
    "url": "link uri address webaddress pageurl articleurl sourceurl tautan alamat",
    "title": "headline articletitle pagetitle judul",
    "text": "content body fulltext articletext maintext isi teks konten",
    "language": "lang bahasa",
    "published": "date datepublished publisheddate publishdate publishedat publicationdate tanggal tanggalterbit",
    "fetchedat": "accessed accessedat accessdate dateaccessed retrievedat crawledat crawldate scrapedat tanggalakses",
    "salary": "salary gaji",
} | {field.name.replace("_", ""): field.other_names for field in FIELDS}
FIELD_OF = {other: field for field, others in _OTHER_NAMES.items() for other in others.split()}
KNOWN = frozenset((*_OTHER_NAMES, "firstseen", "outline", "duplicateof"))


class Entry(NamedTuple):
    """A record, a page that was read, a problem, or with none of these something that holds no article."""

    place: str  # such as "line 7"; empty for the file as a whole
    record: Any = None
    problem: str | None = None
    visit: Visit | None = None
    said: Redirect | Revisit | None = None
    warning: str | None = None  # about a visit that is used all the same


@lru_cache(maxsize=1024)
def bare_name(name: str) -> str:
    """A key or a heading as it is compared: "Full Text (cleaned)" is "fulltext"."""
    return re.sub(r"\([^()]*\)|[\W_]", "", name.lower())
