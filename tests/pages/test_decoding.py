import pytest

from smartspider.pages.decoding import decode

WESTERN = "<p>Ia duduk di café itu dan berkata, “Kami kembali besok”.</p>"
RUSSIAN = "<p>Сегодня в городе открылась новая библиотека, и жители пришли посмотреть на редкие книги.</p>"
JAPANESE = "<p>今日は町に新しい図書館ができて、たくさんの人が珍しい本を見に来ました。</p>"


@pytest.mark.parametrize("claim", [None, "utf-8", "iso-8859-1", "utf-16", "shift_jis", "nonsense", "base64"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(WESTERN, name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")]
    + [(RUSSIAN, "utf-8"), (JAPANESE, "cp932"), (JAPANESE, "iso2022_jp")],
    ids=lambda value: value[:9],
)
def test_the_bytes_outrank_the_claim(text, encoding, claim):
    assert decode(text.encode(encoding), claim and f"text/html; charset={claim}") == text


@pytest.mark.parametrize("claim", ["utf-8", "iso-8859-1", "windows-1251"])
def test_cyrillic(claim):
    assert decode(RUSSIAN.encode("cp1251"), f"text/html; charset={claim}") == RUSSIAN


def test_a_meta_tag_outranks_a_servers_default():
    page = '<meta charset="iso-8859-2"><p>Mała łódź płynie po rzece.</p>'
    assert decode(page.encode("iso-8859-2"), "text/html; charset=ISO-8859-1") == page


def test_a_stray_byte_does_not_spoil_utf8():
    assert decode(WESTERN.encode() + b"\xa9 2024") == WESTERN + "© 2024"
