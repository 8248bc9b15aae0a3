"""Small PDFs with real text (ISO 32000-1, 7.5)."""


def _string(text):
    return b"<" + text.encode("cp1252").hex().encode() + b">"


def pdf(pages, heading=None, locked=False, **stated):
    """Each page is a list of lines. `heading` is set large on the first; `stated` is Title, CreationDate ..."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    info = b"<<%s>>" % b"".join(b"/" + name.encode() + _string(value) for name, value in stated.items())
    lock = b"<</Filter/Standard/V 1/R 2/P -4/O%s/U%s>>" % (_string("o" * 32), _string("u" * 32))
    kids = b" ".join(b"%d 0 R" % (6 + 2 * number) for number in range(len(pages)))
    tree = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", tree, font, info, lock]
    for number, lines in enumerate(pages):
        top = b"/F 20 Tf %s Tj T* T* " % _string(heading) if heading and not number else b""
        text = b"BT 50 800 Td 14 TL %s/F 10 Tf %s ET" % (top, b" ".join(_string(line) + b" Tj T*" for line in lines))
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
        objects += [page % (len(objects) + 2), b"<</Length %d>>stream\n%s\nendstream" % (len(text), text)]
    body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    keys = b"/Size %d/Root 1 0 R/Info 4 0 R%s" % (len(objects) + 1, b"/Encrypt 5 0 R/ID[<00><00>]" * locked)
    return body + table + b"trailer<<%s>>\nstartxref\n%d\n%%%%EOF\n" % (keys, len(body))
