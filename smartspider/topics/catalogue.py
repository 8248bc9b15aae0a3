"""The topics that come with SmartSpider, and the names that they answer to."""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent / "shipped"
# Each topic's Indonesian name comes first.
NAMES = {
    "web-design": ("desain web", "website design", "desain situs"),
    "jobs-and-start-ups": (
        "kerja dan startup",
        *("jobs", "start-ups", "careers", "start-ups and jobs", "pekerjaan dan startup"),
        *("pekerjaan", "kerja", "lowongan", "lowongan kerja", "karier", "karir"),
    ),
    "health": ("kesehatan",),
    "finance": ("keuangan", "finansial"),
    "sport": ("olahraga",),
}


def path_of(name: str) -> Path:
    return _FOLDER / f"{name}.yaml"


def find(typed: str) -> Path | None:
    """The file of the topic so named, whatever the case, spacing, hyphens or plural."""
    if re.search(r"[./\\,]", typed):
        return None
    names = {_key(spelling): name for name, others in NAMES.items() for spelling in (name, *others)}
    return path_of(names[_key(typed)]) if _key(typed) in names else None


def _key(name: str) -> str:
    return "".join(
        word.removesuffix("s") for word in re.findall(r"[^\W_]+", name.lower()) if word not in ("and", "dan")
    )
