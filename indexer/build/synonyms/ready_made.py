"""Synonyms that need no file of the user's: our starter list, and LibreOffice's thesauri where they are installed."""

import os
from collections.abc import Container, Iterator
from importlib.resources import files
from pathlib import Path

from indexer.build.synonyms.formats import Rule, decode_thesaurus, mythes_senses, read_synonyms

FOLDERS_VARIABLE = "SMARTSPIDER_THESAURI"
# A sense with more words than this is a field of related words, not a set of synonyms.
_LARGEST_SENSE = 8
_STARTER = "starter_id.txt"


def find_thesaurus(language: str) -> Path | None:
    for folder in _folders():
        for pattern in (f"th_{language}_*.dat", f"dict-{language}/th_{language}_*.dat"):
            try:
                if found := sorted(path for path in folder.glob(pattern) if path.is_file()):
                    return found[-1]  # en_US rather than en_AU
            except OSError:
                continue
    return None


def office_rules(path: Path, words: Container[str]) -> Iterator[Rule]:
    """From the entries of the collection's `words`: the first sense, which is the commonest, of each part of speech."""
    seen = set()
    for headword, part_of_speech, synonyms in mythes_senses(decode_thesaurus(path.read_bytes()), path.name, words):
        if (headword, part_of_speech) not in seen and len(synonyms) <= _LARGEST_SENSE:
            yield Rule([headword], synonyms)
            # The entries of other words are not read, so those words get theirs from this side.
            yield Rule([one for one in synonyms if one.lower() not in words], [headword])
        seen.add((headword, part_of_speech))


def _folders() -> list[Path]:
    if (named := os.environ.get(FOLDERS_VARIABLE)) is not None:
        return [Path(os.path.expanduser(folder)) for folder in named.split(os.pathsep) if folder]  # noqa: PTH111
    programs = [os.environ[name] for name in ("PROGRAMFILES", "PROGRAMFILES(X86)") if name in os.environ]
    return [
        Path("/usr/share/mythes"),
        Path("/usr/local/share/mythes"),
        Path("/usr/share/myspell"),
        *Path("/opt").glob("libreoffice*/share/extensions"),
        Path("/Applications/LibreOffice.app/Contents/Resources/extensions"),
        *(Path(folder, "LibreOffice", "share", "extensions") for folder in programs),
    ]


def starter_rules() -> list[Rule]:
    """The model-written list of everyday Indonesian synonyms."""
    return read_synonyms(files("indexer.build.synonyms").joinpath(_STARTER).read_bytes(), _STARTER)
