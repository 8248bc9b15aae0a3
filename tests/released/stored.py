"""What release 0.1.0 stored and answered, as make_stored.py recorded it. Never remake these with later code."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.support.command import Collection

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "answers.json").read_text())
FLAGS = json.loads((HERE / "flags.json").read_text())
SITE = ANSWERS["site"]


def by_path(records):
    return {record["url"].removeprefix(SITE): record for record in records}


RECORDS = by_path(ANSWERS["export"])


def unpack(folder):
    with tarfile.open(HERE / "stored.tar.xz") as archive:
        for entry in archive:
            (folder / entry.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / entry.name).write_bytes(archive.extractfile(entry).read())
    return Collection(folder)


def assert_holds(found, released, where="answer"):
    """The same values, though any object may have gained keys."""
    if isinstance(released, dict):
        assert released.keys() <= found.keys(), where
        for key, value in released.items():
            assert_holds(found[key], value, f"{where}[{key!r}]")
    elif isinstance(released, list):
        assert len(found) == len(released), where
        for place, value in enumerate(released):
            assert_holds(found[place], value, f"{where}[{place}]")
    else:
        assert found == (pytest.approx(released, rel=1e-4) if isinstance(released, float) else released), where


def assert_keys(found, names):
    assert set(names.split()) <= set(found)
