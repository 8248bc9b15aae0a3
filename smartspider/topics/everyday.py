"""Model-written lists of words that suit any subject. Unlike stop words they can be searched for, but mark no topic."""

_ENGLISH = """
    able according actually add ago allow appear ask available away back bad became become began begin believe best
    better big billion bring brought call came case certain change clear come common consider continue course current
    day describe different done early easy eight end enough especially example fact far feel felt final find first five
    follow found four full gave general get give given go goes gone good got great half happen help high hour hundred
    idea important include increase instead keep kept kind knew know known large larger largest last late later
    least leave led left less let like likely little long longer look lot low made main make maybe mean million month
    move near nearly need never new next nine now number often old one open part particular people perhaps place please
    point possible probably provide put read real really reason recent remain result right said saw say second see seem
    seen set seven several short show similar simple simply six small smaller sometimes soon start still sure take taken
    tell ten thing think third thought thousand three time today together told tomorrow took top try turn two type
    typically use usually various want way week well went whole year yes yesterday
    monday tuesday wednesday thursday friday saturday sunday
    january february april june july august september october november december
"""

_INDONESIAN = """
    akhir akhirnya awal baca bagian baik banyak baru berada berbagai berdasarkan berhasil berikut berkata berlangsung
    bersama besar besok biasa biasanya buat bulan cara cukup datang delapan depan diberikan diketahui dikutip dilakukan
    dilansir dua empat enam hari hasil ingin jam jelas jelasnya juta jumlah kali kata katanya kecil kedua kembali
    kemarin ketiga kini kurang lama langsung lanjut lewat lihat lima malam masuk melakukan melihat membawa memberi
    memberikan membuat memiliki mencapai mendapat mendapatkan mengaku mengalami mengatakan menggunakan mengungkapkan
    menjelaskan menunjukkan menuturkan menyatakan menyebut menyebutkan miliar minggu mulai naik nanti orang pagi pekan
    penting perlu persen pertama pukul punya ribu salah sama satu sebanyak sebelumnya sebesar segera sejumlah sekarang
    sekitar sembilan sendiri sepuluh sering siang sore tahu tahun tampak tengah terakhir tercatat terjadi terkait
    terlihat termasuk terus tiga tinggi triliun tujuh turun tutur tuturnya ucap ucapnya ujar ujarnya ungkap usai waktu
    senin selasa rabu kamis jumat sabtu ahad januari februari maret april mei juni juli agustus september oktober
    november desember
"""

_ENDINGS = ("", "s", "es", "d", "ed", "ing", "ly")
_LISTS = {
    "en": frozenset(
        root + ending
        for word in _ENGLISH.split()
        for ending in _ENDINGS
        for root in [word.removesuffix("e"), word]
        if root == word or ending == "ing"
    ),
    "id": frozenset(_INDONESIAN.split()),
}


def everyday_words(language: str) -> frozenset[str]:
    return _LISTS.get(language, frozenset())
