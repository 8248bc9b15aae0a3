import textwrap

from tests.support.pdf import pdf
from tests.support.site import Reply, listing, paragraphs, text_file

REPORT = pdf([textwrap.wrap(paragraphs(n)[0], 80) for n in (1, 2)], Title="Valley report", CreationDate="D:20240403")


def served(body, **headers):
    return Reply(body, headers={"Content-Type": "application/pdf", **headers})


def test_a_linked_pdf_is_found_by_a_word_on_its_second_page_and_bad_ones_get_reasons(collection, serve):
    routes = {
        "/report.pdf": served(REPORT),
        "/notes.txt": text_file("Notes\n\n" + "\n\n".join(paragraphs(3))),
        "/scan.pdf": served(pdf([[], []])),
        "/locked.pdf": served(pdf([["Secret"]], locked=True)),
        "/cut.pdf": served(REPORT[:200]),
        "/hidden.pdf": served(REPORT, **{"X-Robots-Tag": "noindex"}),
        "/SUMS": text_file("d41d8cd98f00b204e9800998ecf8427e  a.zip\n" * 9),
    }
    site = serve(routes | {"/": listing(routes)})
    collection.run("run", site.url, "--delay", 0)
    hit = collection.search("marker2")["hits"][0]
    assert (hit["url"], hit["title"], hit["published"]) == (site.url + "/report.pdf", "Valley report", "2024-04-03")
    pages = collection.pages(site)
    assert (pages["/notes.txt"]["status"], pages["/notes.txt"]["title"]) == ("kept", "Notes")
    for path, status, reason in [
        ("/scan.pdf", "no-content", "scan"),
        ("/locked.pdf", "failed", "password"),
        ("/cut.pdf", "failed", "damaged"),
        ("/hidden.pdf", "excluded", "noindex"),
        ("/SUMS", "no-content", "not prose"),
    ]:
        assert pages[path]["status"] == status and reason in pages[path]["reason"]


def test_inspect_reads_files_and_addresses(collection, serve):
    site = serve({"/get": served(REPORT)})
    (collection.folder / "report").write_bytes(REPORT)
    (collection.folder / "locked.pdf").write_bytes(pdf([["Secret"]], locked=True))
    collection.write("notes.txt", "Notes\n\n" + paragraphs(3)[0])
    done = collection.run("inspect", "--json", site.url + "/get", "report", "notes.txt", "locked.pdf", expect=1)
    assert [one["title"] for one in done.json_lines()] == ["Valley report", "Valley report", "Notes", None]
    assert "password" in done.err
