import gzip
import time

from tests.support.site import Reply, Site, article, listing, text_file


def endless(piece, pause, content_type="text/html"):
    def send(handler):
        handler.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nConnection: close\r\n\r\n".encode())
        while True:  # until the crawler hangs up
            handler.wfile.write(piece)
            time.sleep(pause)

    return send


def cut_short(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 90000\r\n\r\n" + article(2).encode())
    handler.close_connection = True
    return Site.ANSWERED


def test_what_is_over_a_limit_is_refused_with_a_reason(collection, serve):
    packed = {"Content-Encoding": "gzip"}
    cases = {
        "/declared": (article(1) + " " * 2**20, "--max-size"),
        "/endless": (endless(b" " * 2**16, 0), "--max-size"),
        "/bomb": (Reply(gzip.compress(b" " * 2**24), headers=packed), "--max-size"),
        "/map.xml.gz": (Reply(gzip.compress(b"<urlset>" + b" " * 51 * 2**20, 1)), "50 MB"),
        "/nested": ("<html><body>" + "<div>" * 20_000, "nested"),
        "/radio": (endless(b"\0", 0.05, "audio/mpeg"), "audio/mpeg"),
        "/binary": (Reply(b"\x89PNG" + b"\0" * 99), "not a web page"),
        "/short": (cut_short, "broke"),
        "/damaged": (Reply(b"no gzip", headers=packed), "damaged"),
        "/crowded": (listing(f"/{n}.png" for n in range(5001)), "5000"),
    }
    site = serve(
        {path: reply for path, (reply, _) in cases.items()} | {"/": listing([*cases, "/ok"]), "/ok": article(3)}
    )
    collection.crawl(site, "--max-size", 0.5)
    pages = collection.pages(site)
    for path, (_, reason) in cases.items():
        assert reason in pages[path]["reason"].replace(",", ""), pages[path]
    assert [path for path, page in pages.items() if page["status"] == "kept"] == ["/ok"]
    assert len(site.asked("/endless") + site.asked("/bomb")) == 2


def test_the_timeout_is_for_the_whole_download(collection, serve):
    site = serve({"/": endless(b" ", 0.05)})
    assert "not downloaded within 1 s (--timeout)" in collection.crawl(site, "--timeout", 1, expect=1).err


def test_max_time_ends_waits_and_downloads_and_loses_nothing(collection, serve):
    dripping = serve({"/": article(1, ["/2"]), "/2": endless(b" ", 0.05)})
    patient = serve({"/robots.txt": text_file("User-agent: *\nCrawl-delay: 250"), "/": article(3)})
    flags = "--delay", 0, "--timeout", 500, "--max-time", "2s"
    collection.run("crawl", dripping.url, patient.url, *flags, expect=None)
    assert not collection.pages(status="failed") and not patient.asked()[1:]
    dripping.routes["/2"] = article(2)
    del patient.routes["/robots.txt"]
    collection.run("crawl", dripping.url, patient.url, "--delay", 0)
    assert len(collection.pages(status="kept")) == 3
