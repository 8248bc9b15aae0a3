import ast
from pathlib import Path


def test_the_search_command_imports_the_indexer_and_not_the_crawler():
    source = (Path(__file__).parents[2] / "search_cli.py").read_text(encoding="utf-8")
    imported = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            imported.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module.partition(".")[0])
    assert "indexer" in imported
    assert imported.isdisjoint({"smartspider", "scrapy", "sqlalchemy"})
