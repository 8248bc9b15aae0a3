import pytest
from chardet.registry import lookup_encoding
from ftfy.chardata import UTF8_CLUES

from indexer.io import decoding
from smartspider.pages import extract_article, parse_html
from tests.support.site import article

WESTERN = "<p>Ia duduk di café itu dan berkata, “Kami kembali besok”.</p>"
RUSSIAN = "<p>Сегодня в городе открылась новая библиотека, и жители пришли посмотреть на редкие книги.</p>"
JAPANESE = "<p>今日は町に新しい図書館ができて、たくさんの人が珍しい本を見に来ました。</p>"


def parsed(text, encoding, claim):
    page = (f'<meta charset="{claim}">' if claim else "") + text
    return parse_html(page.encode(encoding), "https://a.test/").tree.css_first("p").html


def extracted(sentence, tail=b""):
    page = article(1).replace("</p>", f" {sentence} Selesai.</p>", 1)
    return extract_article(parse_html(page.encode() + tail, "https://a.test/")).text


@pytest.mark.parametrize("claim", [None, "utf-8", "iso-8859-1", "utf-16", "shift_jis", "nonsense", "base64"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(WESTERN, name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")]
    + [(RUSSIAN, "utf-8"), (JAPANESE, "cp932")],
    ids=lambda value: value[:9],
)
def test_the_bytes_outrank_the_claim(text, encoding, claim):
    assert parsed(text, encoding, claim) == text


def test_japanese_in_seven_bits():
    assert parsed(JAPANESE, "iso2022_jp", None) == JAPANESE


def test_a_meta_tag_tells_latin_encodings_apart():
    text = "<p>Mała łódź płynie po rzece.</p>"
    assert parsed(text, "iso-8859-2", "iso-8859-2") == text


@pytest.mark.parametrize("text", [WESTERN[3:-4], "don’t", "a – b “c” d", "voilà “ça”"], ids=range(4))
def test_a_stray_byte_does_not_spoil_latin_text_in_utf8(text):
    assert text in extracted(text, b"\xa9 2024")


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


@pytest.mark.parametrize("claim", ["", "utf-8", "iso-8859-1"])
@pytest.mark.parametrize(("text", "encoding"), LEGACY, ids=[encoding for _, encoding in LEGACY])
def test_legacy_scripts_under_a_templates_default_claim(text, encoding, claim):
    assert parsed(text, encoding, claim) == text


@pytest.mark.parametrize("text", [WESTERN[3:-4], RUSSIAN[3:-4], JAPANESE[3:-4], "don’t", "© 2024 😀"], ids=range(5))
@pytest.mark.parametrize("times", [1, 2])
def test_double_encoded_utf8_is_mended(text, times):
    garbled = text
    for _ in range(times):
        garbled = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in garbled.encode())
    assert f"Sound é and {text}" in extracted(f"Sound é and {garbled}")


@pytest.mark.parametrize("text", ["“CAFÉ”", "zu Fuß…", "« été\xa0»", "NESCAFÉ®", "“está…”", "VÝŠKA", "3×½"])
def test_sound_text_that_looks_double_encoded_is_kept(text):
    assert text.replace("\xa0", " ") in extracted(text)


def test_the_encodings_are_spelled_as_chardet_spells_them():
    assert set(map(lookup_encoding, decoding._SERVED)) == decoding._SERVED


def test_ftfy_is_asked_about_every_letter_that_can_begin_a_misreading():
    first_letters = "".join(UTF8_CLUES[f"utf8_first_of_{length}"] for length in (2, 3, 4))
    assert all(map(decoding._MISREAD_FIRST_BYTE.match, first_letters))
