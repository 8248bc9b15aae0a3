"""What goes into an article's text, and what stays out."""

import pytest

from smartspider.pages import extract_article, parse_html
from tests.support.site import link_list, paragraphs

NEWS = [
    "BANDUNG - Pemerintah kota mulai memperbaiki saluran air di enam kecamatan sebelum musim hujan tiba bulan depan.",
    "Pekerjaan itu melibatkan ratusan petugas, dan warga diminta tidak memarkir kendaraan di tepi jalan.",
    "“Kami ingin genangan surut dalam satu jam,” kata kepala dinas saat meninjau pekerjaan di dekat pasar induk.",
    "Tahun lalu banjir merendam lebih dari dua ribu rumah, sehingga anggaran perbaikan tahun ini dinaikkan.",
]
MENU = f"<div class='menu'>{link_list(f'/rubrik/{n}' for n in range(15))}</div>"


def as_html(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def text_of(body):
    page = f"<html><head><title>Saluran air diperbaiki</title></head><body>{body}</body></html>"
    return extract_article(parse_html(page.encode(), "https://kabar.test/a")).text


def news(middle="", before="", after=""):
    story = as_html(NEWS[:2]) + middle + as_html(NEWS[2:])
    return text_of(f"{before}{MENU}<div><h1>Saluran air diperbaiki</h1><div class='isi'>{story}</div>{after}</div>")


@pytest.mark.parametrize(
    "insert",
    [
        "<p><b>Baca juga: <a href='/b'>Harga Beras Naik Menjelang Lebaran</a></b></p>",
        "<p>Baca Juga: Harga Beras Naik Menjelang Lebaran</p>",
        "<p>BACA JUGA Harga Beras Naik Menjelang Lebaran</p>",
        "<p>Simak juga: <a href='/b'>Harga Beras Naik</a></p>",
        "<p>Pilihan Editor: <a href='/b'>Harga Beras Naik Menjelang Lebaran</a></p>",
        "<h4>Berita terkait</h4><ul><li><a href='/b'>Harga Beras Naik</a><li><a href='/c'>Pasar Sepi</a></ul>",
        "<p>READ MORE: <a href='/b'>Rice prices climb before the holiday</a></p>",
        "<p>ADVERTISEMENT</p><p>SCROLL TO CONTINUE WITH CONTENT</p>",
        "<p>Iklan - Scroll untuk melanjutkan membaca</p>",
        "<p>Story continues below this ad</p>",
        "<p>- Advertisement -</p>",
    ],
)
def test_inserts_are_dropped(insert):
    assert news(insert).split("\n") == NEWS


def test_a_pointer_inside_a_paragraph_is_cut_from_it():
    sentence = "Perbaikan dimulai dari kawasan yang paling rendah dan paling padat penduduknya."
    pointed = f"<p>{sentence} (Baca: <a href='/b'>Harga Beras Naik</a>)</p><p>Lalu usai. Baca juga: Pasar Sepi</p>"
    assert news(pointed).split("\n")[2:4] == [sentence, "Lalu usai."]


@pytest.mark.parametrize(
    "line",
    [
        "Baca juga petunjuk pada kemasan sebelum memakai obat itu, kata apoteker kepada warga yang mengungsi.",
        "Iklan layanan masyarakat tentang banjir akan disiarkan di radio setiap pagi selama pekerjaan berlangsung.",
        "Related work on drainage began in the nineties, and the city has kept every survey since then.",
    ],
)
def test_sentences_that_open_like_inserts_are_kept(line):
    assert line in news(f"<p>{line}</p>")


@pytest.mark.parametrize("box", ["<div id='cookie-notice'>", "<div role='dialog'>", "<div class='gdpr'>"])
def test_a_long_cookie_notice_is_not_the_article(box):
    notice = as_html(
        f"We and our {n} partners store cookies on your device, and use them to pick adverts." for n in range(30)
    )
    assert news(before=f"{box}{notice}</div>").split("\n") == NEWS


def test_a_recipe_for_cookies_is_no_notice():
    steps = ["Cookies keep for a week in a tin, and the dough can be frozen for a month.", *paragraphs(1)]
    assert text_of(f"{MENU}<h1>Baking</h1><div class='post tag-cookies'>{as_html(steps)}</div>").split("\n") == steps


@pytest.mark.parametrize("name", ["comment", "komentar-item"])
def test_comments_are_dropped_even_when_longer_than_the_article(name):
    replies = "".join(f"<div class='{name}'>{as_html(paragraphs(n, 2))}</div>" for n in range(8))
    assert news(after=f"<section>{replies}</section>").split("\n") == NEWS


def test_lists_tables_and_code_are_kept_in_order():
    middle = (
        "<h2>Jadwal</h2><ul><li>Pengerukan lumpur</li><li>Penggantian tutup saluran</li></ul>"
        "<table><tr><th>Kecamatan<th>Panjang<tr><td>Utara<td><p>12 km</p></table>"
        "<pre>for saluran in kota:\n    keruk(saluran)</pre>"
    )
    assert news(middle).split("\n")[2:-2] == [
        *("Jadwal", "Pengerukan lumpur", "Penggantian tutup saluran", "Kecamatan | Panjang", "Utara | 12 km"),
        *("for saluran in kota:", "    keruk(saluran)"),
    ]


def test_text_divided_only_by_line_breaks():
    row = f"<td>{'<br>'.join(f'<a href=/{n}>Rubrik {n}</a>' for n in range(9))}<td>{'<br><br>'.join(NEWS)}"
    assert text_of(f"<table><tr>{row}</table>").split("\n") == NEWS


def test_every_section_of_a_long_page_is_kept():
    sections = "".join(
        f"<div class='section'><div><h3>Part {n}</h3></div><div class='section'>"
        + "".join(f"<div class='para'>{text}</div>" for text in paragraphs(n, 1 + n % 5))
        + "</div></div>"
        for n in range(60)
    )
    text = text_of(f"{MENU}<div>{sections}</div>")
    assert [n for n in range(60) if paragraphs(n, 1 + n % 5)[-1] not in text] == []


def test_a_list_of_headlines_is_no_article():
    headlines = "".join(f"<li><a href='/{n}'>{paragraphs(n)[0][:70]}</a>" for n in range(30))
    assert (
        text_of(
            f"{MENU}<h1>Indeks</h1><ul>{headlines}</ul><footer>Hak cipta dilindungi undang-undang. Kabar Kota.</footer>"
        )
        == ""
    )


@pytest.mark.parametrize(
    "plug",
    [
        "<p>Simak Video “Banjir di Bandung”:</p><p>[Video:Banjir]</p>",
        "<p>Artikel ini telah tayang di Kabar Kota dengan judul Saluran Air Diperbaiki</p>",
        "<p>Dapatkan update berita pilihan setiap hari, mari bergabung di Grup Telegram kami.</p>",
    ],
)
def test_a_portal_s_plugs_are_dropped(plug):
    assert news(plug).split("\n") == NEWS


def test_an_empty_cell_keeps_its_column():
    table = "<table><tr><th>Kecamatan<th>2023<th>2024<tr><td>Utara<td><td>7</table>"
    assert "Utara |  | 7" in news(table).split("\n")


def test_an_archive_of_dated_links_is_no_article():
    rows = "".join(f"<li><a href='/{n}'>{paragraphs(n)[0][:50]}</a> {n + 1} Juni 2024" for n in range(20))
    assert text_of(f"<article><h1>Arsip</h1><ul>{rows}</ul></article>") == ""


def test_a_blog_s_name_and_byline_are_neither_title_nor_text():
    page = (
        "<title>Catatan Kota: Saluran air diperbaiki</title><h1>Catatan Kota</h1>"
        f"<div><h3>Saluran air diperbaiki</h3><p>Diposting pada 3 April 2024, 10:15 WIB</p>{as_html(NEWS)}</div>"
    )
    article = extract_article(parse_html(page.encode(), "https://blog.test/a"))
    assert (article.title, article.text.split("\n")) == ("Saluran air diperbaiki", NEWS)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("merkuri<sup><a href='#c1'>1</a></sup>", "merkuri"),
        ("merkuri<sup><a>1</a></sup>", "merkuri"),
        ("merkuri<a href='#fn1'><sup>1</sup></a>", "merkuri"),
        ("merkuri<a href='https://kabar.test/a#_ftn1'>[1]</a>", "merkuri"),
        ("merkuri<a class='footnote-anchor' href='#footnote-1'>1</a>dan", "merkuri dan"),
        ("merkuri<sup class='reference'><a href='#n'><span>[</span>12<span>]</span></a></sup>", "merkuri"),
        ("merkuri<sup>[<i><a href='/wiki/R'>butuh rujukan</a></i>]</sup>", "merkuri"),
        ("merkuri<span style='vertical-align: super'>4</span>", "merkuri"),
        ("merkuri.<sup>1,3–5</sup> Timbal<sup>a</sup>, seng<sup>†</sup>", "merkuri. Timbal, seng"),
        ("merkuri<sup>1</sup><sup>,</sup><sup>2</sup> dan timbal <sup>3)</sup>", "merkuri dan timbal"),
        ("2016<sup>3</sup>, Covid-19<sup>2</sup>, (WHO)<sup>2</sup>", "2016, Covid-19, (WHO)"),
        ("10<sup><a href='#c3'>3</a></sup> orang", "10 orang"),
        ("tabel <a href='#t3'>3</a>", "tabel 3"),
        ("10<sup>3</sup>, 1,5x10<sup>−6</sup>, 2<sup>n+1</sup>", "10^3, 1,5x10^−6, 2^(n+1)"),
        ("2<sup>n</sup>, 2<sup>10</sup>, e<sup>x</sup>, kg ha<sup>-1</sup>", "2^n, 2^10, e^x, kg ha^-1"),
        ("<math><msup><mn>10</mn><mn>3</mn></msup></math>", "10^3"),
        ("5 km<sup>2</sup>, 9m<sup>3</sup>/s, mc<sup>2</sup>, (a+b)<sup>2</sup>", "5 km², 9m³/s, mc², (a+b)²"),
        ("CO<sub>2</sub><sup>7</sup>, H<sub>2</sub>O, Ca<sup>2+</sup>, <sup>14</sup>C", "CO2, H2O, Ca2+, 14C"),
        ("SO<sub>4</sub><sup>2-</sup>, 101<sub>2</sub>", "SO4^2-, 101_2"),
        ("1<sup>st</sup>, 22<sup>nd</sup>, XIX<sup>e</sup>, M<sup>me</sup>", "1st, 22nd, XIXe, Mme"),
        ("30<sup>o</sup>C, 30<sup>0</sup>C, $19<sup>99</sup>", "30°C, 30°C, $19.99"),
        ("1<sup>1</sup>/<sub>2</sub> dan <sup>3</sup>/<sub>4</sub>", "1 1/2 dan 3/4"),
        ("Merek<sup>TM</sup>, Merek<sup>®</sup>", "Merek™, Merek®"),
    ],
)
def test_raised_and_lowered_text_changes_no_word(markup, text):
    sentence = "Laporan dinas yang terbit pekan lalu menyebut {} dalam uraian tentang air sungai itu."
    assert news(f"<p>{sentence.format(markup)}</p>").split("\n")[2] == sentence.format(text)
