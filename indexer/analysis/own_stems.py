"""Indonesian words that the stemmer would join to a root with another meaning, as meninggal to tinggal."""

import re

# Model-written. Each group shares a stem, which is its first word.
_GROUPS = """
    meninggal, peninggalan, ketinggalan, pemerintah pemerintahan kepemerintahan, perusahaan, pengadilan, peradilan,
    penduduk kependudukan berpenduduk, kedudukan berkedudukan, pendapat berpendapat sependapat,
    pendapatan berpendapatan, berangkat keberangkatan pemberangkatan diberangkatkan memberangkatkan, perangkat,
    angkatan, kemaluan, kebijakan, pengalaman berpengalaman, mengalami dialami, keterangan, kepentingan berkepentingan,
    perhatian memperhatikan diperhatikan memerhatikan perhatikan, kesempatan berkesempatan, pengetahuan berpengetahuan,
    ketahuan, pelaku, berlaku diberlakukan memberlakukan pemberlakuan, lapangan, pasukan, beruang,
    keberatan berkeberatan, kebetulan, keadaan, kemeja, peringkat, penasaran, perawan keperawanan,
    bersalin persalinan, tersangka,
    kejuruan, jurusan, selatan, bawahan, atasan, rambutan, pelanggan, kesurupan, pembalut, penghulu
"""
_CLITIC = re.compile(r"(?:nya|ku|mu)(?:lah|kah|pun)?$|(?:lah|kah|pun)$")

_STEMS = {word: group[0] for group in map(str.split, _GROUPS.split(",")) for word in group}


def own_stem(word: str) -> str | None:
    return _STEMS.get(word) or _STEMS.get(_CLITIC.sub("", word))
