"""The project, deployed to a real Scrapyd on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.site import article, listing
from tests.support.waiting import until

PROJECT = Path(__file__).parents[2]
ENVIRONMENT = os.environ | {"no_proxy": "*"}


@pytest.fixture
def scrapyd(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    (home := tmp_path / "scrapyd").mkdir()
    (home / "scrapyd.conf").write_text(
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\n"
    )
    with subprocess.Popen([sys.executable, "-m", "scrapyd", "-l", "log"], cwd=home, env=ENVIRONMENT) as daemon:
        try:
            until(lambda: (home / "log").exists() and "starting on" in (home / "log").read_text())
            yield f"http://127.0.0.1:{port}/"
        finally:
            daemon.terminate()


def ask(url, **form):
    with build_opener(ProxyHandler({})).open(url, urlencode(form).encode() or None, timeout=60) as reply:
        return json.load(reply)


def test_deploy_and_schedule(collection, serve, scrapyd, tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(PROJECT / "smartspider", clone / "smartspider", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, clone)
    (clone / "scrapy.cfg").write_text((PROJECT / "scrapy.cfg").read_text().replace("http://localhost:6800/", scrapyd))
    command = [sys.executable, "-m", "scrapyd_client.deploy"]
    deployed = subprocess.run(command, cwd=clone, env=ENVIRONMENT, capture_output=True, text=True)
    assert '"spiders": 1' in deployed.stdout, deployed.stdout + deployed.stderr

    site = serve({"/": listing(["/1", "/2"]), "/1": article(1), "/2": article(2)})
    options = {"seed": site.url, "data": collection.data, "delay": 0}
    assert ask(scrapyd + "schedule.json", project="smartspider", spider="smart", **options)["status"] == "ok"
    until(lambda: ask(scrapyd + "listjobs.json?project=smartspider")["finished"])
    assert sorted(collection.pages(site, "kept")) == ["/1", "/2"]
    (log,) = tmp_path.glob("scrapyd/logs/smartspider/smart/*.log")
    assert "Crawling 127.0.0.1" in log.read_text() and "The collection holds 2 articles." in log.read_text()
