import pytest

from smartspider.pages.decoding import as_utf8, decode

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


LEGACY = [
    *[(RUSSIAN, name) for name in ("cp1251", "koi8-r", "cp866", "iso8859-5")],
    *[(JAPANESE, name) for name in ("cp932", "euc_jp")],
    ("<p>今天城里新开了一个图书馆，我们和很多人都来看这些少见的书。</p>", "gbk"),
    ("<p>今天城裡新開了一個圖書館，我們和很多人都來看這些少見的書。</p>", "big5"),
    ("<p>오늘 마을에 새 도서관이 문을 열어서 많은 사람이 책을 보러 왔습니다.</p>", "euc_kr"),
    ("<p>วันนี้ห้องสมุดใหม่เปิดในเมือง และมีคนมาดูหนังสือหายากมากมาย</p>", "cp874"),
    ("<p>Σήμερα άνοιξε μια νέα βιβλιοθήκη στην πόλη και οι κάτοικοι ήρθαν να τη δουν.</p>", "cp1253"),
    ("<p>افتتحت اليوم مكتبة جديدة في المدينة وجاء الناس لرؤية الكتب النادرة.</p>", "cp1256"),
]


@pytest.mark.parametrize("claim", ["", "utf-8", "iso-8859-1", "windows-1251", "koi8-r", "gb2312", "euc-kr", "big5"])
@pytest.mark.parametrize(("text", "encoding"), LEGACY, ids=[encoding for _, encoding in LEGACY])
def test_legacy_scripts_whatever_is_claimed(text, encoding, claim):
    assert as_utf8(text.encode(encoding), f"text/html; charset={claim}").decode() == text


@pytest.mark.parametrize("text", [WESTERN, RUSSIAN, JAPANESE, "don’t", "© 2024 😀"], ids=range(5))
@pytest.mark.parametrize("times", [1, 2])
def test_double_encoded_utf8_is_mended(text, times):
    garbled = text
    for _ in range(times):
        garbled = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in garbled.encode())
    assert as_utf8(f"Sound é and {garbled}".encode()).decode() == f"Sound é and {text}"


@pytest.mark.parametrize("text", ["“CAFÉ”", "zu Fuß…", "“IRMÃ”", "« été\xa0»", "NESCAFÉ®", "“está…”", "VÝŠKA", "3×½"])
def test_sound_text_that_looks_double_encoded_is_kept(text):
    assert as_utf8(text.encode()).decode() == text
