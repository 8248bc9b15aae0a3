import re
from pathlib import Path

import pytest

from smartspider.cli import main
from smartspider.cli.entry import COMMANDS, command_parser

MANUAL = "\n".join(page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    options = set(re.findall(r"--[a-z][a-z-]+", command_parser(command).format_usage()))
    documented = MANUAL.replace("--[no-]", "--") + MANUAL.replace("--[no-]", "--no-")
    assert f"`{command}" in MANUAL
    assert options - set(re.findall(r"--[a-z][a-z-]+", documented)) == set()


@pytest.mark.parametrize(
    ("words", "code", "named"),
    [
        (["search", "honey"], 1, "smartspider index"),
        (["status"], 1, "no collection"),
        (["crawl"], 2, "no seed"),
        (["crawl", "not a site"], 2, "not a site"),
        (["crawl", "http://127.0.0.1:1/", "--max-pages", "many"], 2, "--max-pages"),
        (["crawl", "http://127.0.0.1:1/", "--topic", "broken.yaml"], 1, "line 3"),
        (["crawl", "http://127.0.0.1:1/", "--data", "broken.yaml/data"], 1, "broken.yaml"),
        (["import", "absent.jsonl"], 1, "absent.jsonl"),
        (["fetch"], 2, "crawl"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(words, code, named, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SMARTSPIDER_DATA", raising=False)
    (tmp_path / "broken.yaml").write_text("name: x\nconcepts:\n  a: [b, c\n")
    assert main(words) == code
    [line] = capsys.readouterr().err.splitlines()
    assert named in line
    assert not (tmp_path / "data").exists()
