import json

import pytest

from tests.support.site import paragraphs

RECORD = {"url": "https://a.test/1", "title": "Café", "text": "Ia berkata, “Kami siap.”\nBesok.", "language": "id"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_are_read_as_people_save_them(collection, encoding):
    file = collection.folder / "saved.jsonl"
    file.write_bytes(f"{json.dumps(RECORD, ensure_ascii=False)}\r\n\r\n".encode(encoding))
    collection.run("import", file)
    assert collection.pages()[RECORD["url"]].items() >= RECORD.items()


def test_bad_records_are_named_by_line_and_the_rest_go_in(collection):
    lines = ["{oops", '{"title": "x", "text": "y"}', json.dumps(RECORD), '{"url": "file:///etc/x", "text": "y"}', "7"]
    done = collection.run("import", collection.write("mixed.jsonl", "\n".join(lines)))
    assert [n for n in range(1, 6) if f"line {n}:" in done.err] == [1, 2, 4, 5]
    assert list(collection.pages()) == [RECORD["url"]]
    assert "no record" in collection.run("import", collection.write("bad.jsonl", "{oops"), expect=1).err


def test_text_that_a_database_or_terminal_would_choke_on_stays_text(collection):
    collection.add(
        [{"url": "https://a.test/", "title": "x\x9b31m'); DROP TABLE urls; --", "text": "a\x00b\ud800c\u2028d"}]
    )
    done = collection.run("export")
    assert done.out.isascii()
    assert done.json_lines()[0]["text"] == "a b c\u2028d"
    assert "\x9b" not in collection.run("why", "a.test").out


def test_export_then_import_gives_the_same_articles(collection, tmp_path):
    collection.add([RECORD | {"published": "3 April 2024 10:15 WIB"}, {"url": "https://a.test/1#b", "text": "Bagian."}])
    first = collection.run("export")
    assert first.json_lines()[0]["published"] == "2024-04-03T10:15:00+07:00"
    collection.data = tmp_path / "second"
    collection.run("import", collection.write("out.jsonl", first.out))
    records = [[r | {"fetched_at": None} for r in done.json_lines()] for done in (first, collection.run("export"))]
    assert records[0] == records[1] and len(records[0]) == 2


def test_a_record_replaces_the_one_with_its_address_and_a_copy_takes_over(collection):
    text = "\n".join(paragraphs(1))
    collection.add([{"url": "https://a.test/", "text": text}, {"url": "https://b.test/", "text": text}])
    assert collection.pages()["https://b.test/"]["duplicate_of"] == "https://a.test/"
    collection.add([{"url": "https://a.test/", "text": "\n".join(paragraphs(n))} for n in (2, 3)])
    kept = collection.pages(status="kept")
    assert "marker3" in kept["https://a.test/"]["text"] and kept["https://b.test/"]["text"] == text


def test_options_are_remembered_and_a_new_duplicate_method_sees_old_articles(collection):
    def record(name, text):
        return {"url": f"https://{name}.test/", "text": text}

    topic = collection.write("t.yaml", "concepts: [honey]\nweights: {honey: 1}\n")
    collection.add([record("a", "honey " * 30)], "--topic", topic, "--scoring", "weighted", "--duplicates", "off")
    topic.unlink()
    collection.add([record("b", "honey " * 30), record("c", "honey " * 3)])
    collection.add([record("d", "honey " * 30)], "--duplicates", "simhash")
    collection.add([record("e", "beans")], "--topic", "none")
    found = {url[8]: (page["status"], page["score"]) for url, page in collection.pages().items()}
    assert (found["c"], found["d"], found["e"]) == (("off-topic", 3), ("duplicate", 30), ("kept", None))
    assert found["a"][1] == found["b"][1] == 30
