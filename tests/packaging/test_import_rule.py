"""What the source may import: declared libraries, each with a floor, and in search_cli.py nothing of the crawler."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OURS = {"smartspider", "indexer", "search_cli"}


def imported_by(*paths):
    names = set()
    for node in chain.from_iterable(ast.walk(ast.parse(path.read_bytes())) for path in paths):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def requirements(*left_out):
    extras = (lines for name, lines in PROJECT["optional-dependencies"].items() if name not in left_out)
    return [one for one in map(Requirement, chain(PROJECT["dependencies"], *extras)) if one.name != PROJECT["name"]]


def test_every_dependency_has_a_floor():
    assert [one.name for one in requirements() if not any(bound.operator == ">=" for bound in one.specifier)] == []


def test_every_library_that_the_source_imports_is_declared():
    declared, providers = {canonicalize_name(one.name) for one in requirements("dev")}, packages_distributions()
    source = [ROOT / "search_cli.py", *ROOT.glob("smartspider/**/*.py"), *ROOT.glob("indexer/**/*.py")]
    libraries = imported_by(*source) - sys.stdlib_module_names - {"compression"} - OURS  # standard from Python 3.14
    assert {"scrapy", "numpy"} <= libraries
    assert {one for one in libraries if declared.isdisjoint(map(canonicalize_name, providers.get(one, [one])))} == set()


def test_the_search_command_imports_the_indexer_and_not_the_crawler():
    imported = imported_by(ROOT / "search_cli.py")
    assert "indexer" in imported
    assert imported.isdisjoint({"smartspider", "scrapy", "sqlalchemy"})
