"""Scope, private addresses, TLS, proxies and credentials, on a made-up network."""

import base64

from smartspider.urls.sites import domain_splitter
from tests.support.network import Authority, network
from tests.support.site import Reply, article, listing, redirect

SECRETS = ("--header", "Authorization: Bearer t", "--header", "Cookie: id=1", "--header", "Accept-Language: id")


def hosts(site):
    return {request.headers["Host"].partition(":")[0] for request in site.log}


def test_only_named_hosts_may_be_private(collection, serve):
    inner = serve(otherwise=article(1))
    at = f":{inner.port}"
    routes = {
        "/moved": redirect(f"http://moved.test{at}/"),
        "/refreshed": listing([], head=f'<meta http-equiv="refresh" content="0; url=http://refreshed.test{at}/">'),
    }
    links = [f"http://{host}{at}/" for host in ("linked.test", "127.0.0.1", "allowed.test", "unknown.test")]
    site = serve(routes | {"/": listing([*routes, *links])})
    sly = serve({"/robots.txt": redirect(f"http://linked.test{at}/rules")}, otherwise=article(2))
    names = ["a.test", "b.test", "linked.test", "moved.test", "refreshed.test", "allowed.test"]
    seeds = f"a.test:{site.port}", f"b.test:{sly.port}"
    flags = "--delay", 0, "--follow-external", "--allow-host", "Allowed.test"
    done = collection.run("crawl", *seeds, *flags, prepare=network(names, site, inner, sly))
    assert hosts(inner) == {"allowed.test"}
    pages = collection.pages()
    for host in ("linked.test", "moved.test", "refreshed.test", "127.0.0.1"):
        assert f"--allow-host {host}" in pages[f"http://{host}{at}/"]["reason"]
    assert "host name was not found" in done.err


def test_twins_are_crawled_but_credentials_never_travel_in_the_clear(collection, serve, tmp_path):
    authority = Authority(tmp_path)
    links = ["https://www.a.test/1", "https://news.a.test/2", "http://a.test/3", "https://nota.test/4"]
    names = ["a.test", "www.a.test", "news.a.test", "nota.test"]
    secure = serve({"/": listing(links), "/1": article(1), "/2": article(2)}, tls=authority.certify(*names))
    plain = serve({"/3": article(3)})
    allowed = [f"--allow-host={name}" for name in names]
    options = {"prepare": network(names, http=plain, https=secure), "environment": authority.environment}
    collection.run("crawl", "a.test", "--delay", 0, *SECRETS, *allowed, **options)
    assert set(collection.pages(status="kept")) == set(links[:3])
    assert hosts(secure) == set(names[:3])
    assert all(r.headers["Authorization"] == "Bearer t" and r.headers["Cookie"] == "id=1" for r in secure.log)
    assert all(
        r.headers.keys() & {"Authorization", "Cookie", "Accept-Language"} == {"Accept-Language"} for r in plain.log
    )


def test_extra_headers_stay_on_the_seeds_sites(collection, serve):
    other = serve({"/1": article(1), "/2": article(2)})
    front = Reply(listing([other.url + "/1", "/away"]), headers={"Set-Cookie": "id=2; Path=/away"})
    site = serve({"/": front, "/away": redirect(other.url + "/2"), "/robots.txt": redirect(other.url + "/rules")})
    collection.crawl(site, "--follow-external", *SECRETS)
    assert {"/1", "/2", "/rules"} <= set(other.asked())
    assert not any(request.headers.keys() & {"Authorization", "Cookie", "Accept-Language"} for request in other.log)
    cookies = {request.path: request.headers["Cookie"] for request in site.log}
    assert (cookies["/"], cookies["/away"]) == ("id=1", "id=2")


def test_a_seed_that_moved_to_another_domain_says_how_to_follow(collection, serve):
    other = serve({"/": article(1)})
    done = collection.crawl(serve({"/": redirect(other.url + "/", 301)}), expect=1)
    assert other.url in done.err and "--follow-external" in done.err
    assert not other.log


def test_certificates_are_verified_unless_the_user_opts_out(collection, serve, tmp_path):
    (tmp_path / "unknown").mkdir()
    trusted, unknown = Authority(tmp_path), Authority(tmp_path / "unknown")
    misnamed = serve({"/": article(1)}, tls=trusted.certify("other.test"))
    untrusted = serve({"/": article(2)}, tls=unknown.certify("127.0.0.1"))
    plain = serve({"/": article(3)})
    words = "crawl", "a.test", untrusted.url, "--delay", 0
    prepare = network(["a.test"], untrusted, http=plain, https=misnamed)
    done = collection.run(*words, expect=1, prepare=prepare, environment=trusted.environment)
    assert "certificate" in done.err and "--insecure" in done.err
    assert not misnamed.log and not untrusted.log and not plain.log
    collection.run(*words, "--insecure", prepare=prepare)
    assert len(collection.pages(status="kept")) == 2


def test_a_seed_without_a_scheme_falls_back_to_http(collection, serve):
    site = serve({"/": article(1, ["/2"]), "/2": article(2), "/3": article(3)})
    prepare = network(["a.test", "b.test"], http=site)
    collection.run("crawl", "a.test", "https://b.test/3", "--delay", 0, prepare=prepare)
    assert set(collection.pages(status="kept")) == {"http://a.test/", "http://a.test/2"}
    assert hosts(site) == {"a.test"}


def test_it_falls_back_too_when_the_https_port_speaks_no_tls(collection, serve):
    site = serve({"/": article(1)})
    prepare = network(["a.test"], http=site, https=site)
    collection.run("crawl", "a.test", "--delay", 0, "--timeout", 3, "--max-pages", 1, prepare=prepare)
    assert collection.pages(status="kept")["http://a.test/"]["depth"] == 0


def test_a_proxy_carries_everything_and_a_wrong_password_loses_nothing(collection, serve):
    def guarded(handler):
        if handler.headers["Proxy-Authorization"] != "Basic " + base64.b64encode(b"me:p@ss").decode():
            return Reply("", 407)
        return {"http://a.test/": article(1, ["/2"]), "http://a.test/2": article(2)}.get(handler.path)

    proxy = serve(otherwise=guarded)

    def crawl(password, **options):
        flags = "--delay", 0, "--proxy", f"me:{password}@127.0.0.1:{proxy.port}"
        return collection.run("crawl", "http://a.test/", *flags, prepare=network([], proxy), **options)

    refused = crawl("mistyped", expect=1)
    assert "Proxy Authentication Required" in refused.err and "mistyped" not in refused.err
    crawl("p%40ss")
    assert set(collection.pages(status="kept")) == {"http://a.test/", "http://a.test/2"}
    assert proxy.asked().count("http://a.test/robots.txt") == 2


def test_a_proxy_that_will_not_tunnel_is_named(collection, serve):
    proxy = serve()
    flags = "--delay", 0, "--proxy", proxy.url
    done = collection.run("crawl", "https://a.test/", *flags, prepare=network([], proxy), expect=1)
    assert "the proxy would not connect to it (HTTP 501" in done.err


def test_cookies_follow_the_suffix_list_without_a_download(collection, serve):
    def page(handler):
        handler.send_response(302)
        for cookie in ("own=1; Domain=a.co.id", "wide=1; Domain=co.id"):
            handler.send_header("Set-Cookie", cookie)
        handler.send_header("Location", "http://b.co.id/" if handler.headers["Cookie"] else "/again")
        handler.send_header("Content-Length", "0")
        handler.end_headers()
        return proxy.ANSWERED

    # A download of the list would go through this proxy too, and be seen or reported.
    proxy = serve({"http://a.co.id/": page, "http://a.co.id/again": page, "http://b.co.id/": article(1)})
    environment = {"http_proxy": proxy.url, "https_proxy": proxy.url, "no_proxy": ""}
    flags = "--delay", 0, "--follow-external"
    done = collection.run("crawl", "http://a.co.id/", *flags, prepare=network([], proxy), environment=environment)
    cookies = {request.path: request.headers.get("Cookie") for request in proxy.log}
    assert (cookies["http://a.co.id/again"], cookies["http://b.co.id/"]) == ("own=1", None)
    assert "Public Suffix List" not in done.err and domain_splitter().suffix_list_urls == ()
