"""Installs the project as a user would and runs it outside the checkout.

It downloads the dependencies, so its name keeps it out of the ordinary tests: run `make test-install`.
"""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHIPPED = ["smartspider", "indexer", "search_cli.py"]


def run(*command, cwd):
    ignored = {"PYTHONPATH", "SMARTSPIDER_DATA", "SCRAPY_SETTINGS_MODULE"}
    environment = {name: value for name, value in os.environ.items() if name not in ignored}
    done = subprocess.run(
        command, cwd=cwd, env={**environment, "PYTHONUTF8": "1"}, capture_output=True, encoding="utf-8", timeout=900
    )
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # By way of the source archive, so that a file missing from either shows.
    run(sys.executable, "-m", "build", "--outdir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The commands' folder of a new environment. It has no test tools, so an undeclared dependency shows."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def test_the_wheel_holds_every_tracked_file_and_nothing_beside_the_packages(wheel):
    tracked = set(run("git", "ls-files", "-z", *SHIPPED, cwd=ROOT).split("\0")) - {""}
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert {"search_cli.py", "smartspider/cli/demo/site/index.html"} <= tracked
    assert tracked - held == set()
    assert {name.partition("/")[0] for name in held} == set(SHIPPED)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_runs_the_demo(origin, wheel, scripts, tmp_path):
    pip = [scripts / "python", "-m", "pip", "--disable-pip-version-check"]
    source = wheel if origin == "wheel" else f"git+{ROOT.as_uri()}"
    run(*pip, "uninstall", "--yes", "smartspider-search", cwd=tmp_path)
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", source, cwd=tmp_path)

    printed = run(scripts / "smartspider", "demo", cwd=tmp_path)
    assert "/id/memilih-warna.html" in printed
    assert "/en/responsive-layout.html" in printed
    assert "--ranking" in run(scripts / "python", "-m", "search_cli", "--help", cwd=tmp_path)
