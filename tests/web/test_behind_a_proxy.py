"""`serve --public-name` behind nginx, set up as the manual says."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import trustme
from lxml import etree, html

from smartspider.web.access import TOKEN_VARIABLE
from tests.support.parts import need
from tests.support.waiting import until
from tests.web.conftest import Client

NAME = "search.example.com"
TOKEN = "a token that is long enough"
MANUAL = Path(__file__).parents[2] / "docs" / "web.md"


@contextmanager
def serving(collection, *flags):
    with collection.begin("serve", "--port", 0, *flags, environment={TOKEN_VARIABLE: TOKEN}) as server:
        yield until(lambda: re.search(r"http://127\.0\.0\.1:\d+", server.err))[0]


@contextmanager
def nginx(program, folder, upstream, certificate):
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "both.pem")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    here = {"listen 443": f"listen 127.0.0.1:{port}", r"/etc/ssl/[^;]+": "both.pem", r"http://[\d.]+:8000": upstream}
    for there, replacement in here.items():
        site, found = re.subn(there, replacement, site)
        assert found
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {paths} {site} }}"
    (folder / "nginx.conf").write_text(settings)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            until(lambda: (folder / "pid").exists() or proxy.poll() is not None)
            assert proxy.poll() is None
            yield port
        finally:
            proxy.kill()


@pytest.fixture(scope="module")
def visitor(news, tmp_path_factory):
    """Gives a client at a loopback address of its own, which checks the certificate for the public name."""
    program = need(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx is not installed")
    issuer, context = trustme.CA(), ssl.create_default_context()
    issuer.configure_trust(context)
    with (
        serving(news, "--public-name", NAME, "--hide-collection", "--rate-limit", 60) as upstream,
        nginx(program, tmp_path_factory.mktemp("nginx"), upstream, issuer.issue_cert(NAME)) as port,
    ):
        yield lambda address: Client(
            base_url=f"https://127.0.0.1:{port}",
            headers={"Host": f"{NAME}:{port}"},
            transport=httpx.HTTPTransport(verify=context, local_address=address),
            event_hooks={"request": [lambda request: request.extensions.update(sni_hostname=NAME)]},
            trust_env=False,
            timeout=60,
        )


def test_searches_links_and_feeds_have_the_public_address(visitor):
    with visitor("127.0.0.2") as web:
        public = f"https://{web.headers['host']}/"
        assert web.get("/api/search?q=marker3").json()["hits"][0]["title"] == "Report 3"
        page = web.get("/?q=marker3").text
        reader = html.fromstring(page).xpath("//a[starts-with(@href, '/article')]/@href")[0]
        assert "127.0.0.1" not in page and "Report 3" in web.get(reader).text
        feed = etree.fromstring(web.get("/feed.atom?q=river").content)
        addresses = [link.get("href") for link in feed.findall("{*}link")] + [feed.findtext("{*}id")]
        addresses += etree.fromstring(web.get("/opensearch.xml").content).xpath("//@template")
        addresses.append(web.get("/crawl/").headers["location"])
        assert len(addresses) > 6 and all(address.startswith(public) for address in addresses)
        assert web.get("/", headers={"Host": "other.example"}).status_code == 400


def test_signing_in_sets_a_secure_cookie_that_opens_forms_and_lifts_the_limit(visitor):
    with visitor("127.0.0.3") as web:
        web.headers["Origin"] = f"https://{web.headers['host']}"
        assert [web.get("/collection").status_code, web.act("stop").status_code] == [403, 403]
        signed_in = web.act("sign-in", token=TOKEN)
        assert {"Secure", "HttpOnly"} <= set(signed_in.headers["set-cookie"].split("; "))
        stopped = web.act("stop")
        assert stopped.status_code == 303 and stopped.headers["location"].startswith("/crawl")
        assert web.get("/collection").status_code == 200
        assert {web.get("/search.csv?q=marker3").status_code for _ in range(5)} == {200}
        web.headers["Origin"] = "https://other.example"
        assert web.act("stop").status_code == 403


def downloads(web, forwarded):
    return [web.get("/search.csv?q=marker3", headers={"X-Forwarded-For": one}).status_code for one in forwarded]


def test_each_client_has_its_own_limit_whatever_it_claims(visitor):
    with visitor("127.0.0.4") as greedy, visitor("127.0.0.5") as other:
        codes = downloads(greedy, [f"192.0.2.{number}" for number in range(5)])
        assert (codes[0], codes[-1]) == (200, 429)
        assert int(greedy.get("/search.csv").headers["retry-after"]) > 0
        assert downloads(other, ["127.0.0.4"]) == [200]


def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(news):
    with serving(news, "--rate-limit", 1, "--trusted-proxy", "127.0.0.2/31") as server:
        for address, codes in (("127.0.0.1", [200, 429, 429]), ("127.0.0.3", [200, 200, 429])):
            transport = httpx.HTTPTransport(local_address=address)
            with Client(base_url=server, transport=transport, trust_env=False, timeout=60) as web:
                assert downloads(web, ["192.0.2.1", "2001:db8::1", "2001:db8::2"]) == codes
