"""Makes stored.tar.xz and the JSON files beside it: `python -m tests.released.make_stored RELEASED_SMARTSPIDER`."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.site import Reply, Site, article, listing, redirect

HERE = Path(__file__).parent
TOPIC = "bee\nhoney\nhive\nlebah\nmadu\n"
QUERIES = ("honey", "swarming", "pemeliharaan lebah", '"wooden frames"', "madu lang:id", "hive -winter")

# The texts are model-written.
HONEY = [
    "The honey harvest began early this year, because the lime trees flowered in the first week of June and every "
    "hive on the hill was heavy by midsummer. Each bee keeper in the club borrowed the extractor for a day.",
    "The wooden frames are lifted out one by one, and the wax is cut away with a warm knife. The honey is then spun "
    "out, strained through a cloth and left to settle for three days before it goes into jars.",
    "Nobody takes everything. A hive needs about twenty kilos of honey to last until spring, and a bee that goes "
    "hungry in February will not be there to visit the orchards in April.",
]
SWARM = [
    "A swarm leaves the hive when the old queen runs short of room, usually on a warm morning in May. Every bee that "
    "goes with her has filled itself with honey first, which is why a swarm is so gentle.",
    "The cluster hangs from a branch for some hours while scouts look for a hollow tree. A keeper who arrives in time "
    "can shake it into a basket and carry it to an empty hive before the evening.",
]
SWARM_END = [
    "The colony that stays behind raises a new queen from an egg that was laid before the others left. She flies out "
    "to mate in her second week, and a guard bee waits at the door of the hive for her return.",
    "Such a colony makes little honey that summer. Its keeper should leave the hive closed for a month, and then look "
    "for eggs standing upright at the bottom of the cells, which show that all has gone well.",
]
WINTER = [
    "In winter a bee does not sleep. The whole hive draws together into a ball and shivers to keep the middle warm, "
    "eating its way slowly upward through the honey that it stored during the summer.",
    "Damp does more harm than frost, so the hive should lean forward a little and have a gap for the air. A strip of "
    "metal across the entrance keeps out mice, which like honey as much as we do.",
]
MADU = [
    "Peternak lebah di lereng gunung itu memanen madu dua kali dalam setahun, yaitu ketika pohon kopi dan pohon randu "
    "sedang berbunga. Mereka memelihara lebah di dalam kotak kayu yang diletakkan di bawah pohon.",
    "Madu yang sudah disaring kemudian dijual ke pasar di kota. Pada musim hujan lebah sulit mencari bunga, sehingga "
    "para peternak tidak mengambil madu dan membiarkannya sebagai makanan bagi koloni.",
]
TRAIN = [
    "The night train to the coast will run again from September, after the tunnel has been closed for two years. It "
    "leaves the capital at ten in the evening and reaches the harbour in time for the first ferry.",
    "The carriages have been fitted with new beds and quieter brakes. Tickets go on sale next month, and the company "
    "expects that most of the passengers will be students and families with bicycles.",
]
KERETA = [
    "Jembatan yang menghubungkan dua desa itu akhirnya selesai diperbaiki setelah rusak selama satu tahun. Warga tidak "
    "perlu lagi memutar sejauh tujuh kilometer untuk pergi ke sekolah dan ke pasar.",
    "Kepala desa mengatakan bahwa truk yang berat masih dilarang melintas sampai akhir bulan depan. Lampu jalan akan "
    "dipasang di kedua ujungnya agar pengendara merasa aman pada malam hari.",
]


def routes():
    def page(title, text, language="en", **options):
        return article(0, title=title, text=text, **options).replace('lang="en"', f'lang="{language}"')

    dated = '<meta property="article:published_time" content="2024-06-20"><meta name="author" content="The Club">'
    pages = {
        "/honey": page("The honey harvest", HONEY, head=dated, links=["/winter", "/swarm"]),
        "/swarm": page(
            "When a hive swarms",
            SWARM,
            head='<link rel="next" href="/swarm?page=2">',
            end='<a rel="next" href="/swarm?page=2">2</a>',
        ),
        "/winter": page("The hive in winter", WINTER, links=["/honey"]),
        "/madu": page("Peternak lebah memanen madu", MADU, "id"),
        "/train": page("The night train returns", TRAIN),
        "/jembatan": page("Jembatan desa selesai diperbaiki", KERETA, "id"),
        "/reprint": page("The honey harvest", HONEY),
        "/old": redirect("/honey", 301),
        "/broken": Reply("Sorry", 500),
        "/archive": listing(["/archive/older"]),
    }
    return pages | {
        "/": listing([*pages, "/gone"]),
        "/swarm?page=2": page("When a hive swarms", SWARM_END),
        "/archive/older": listing(["/archive/oldest"]),
    }


def flags_of(run):
    """Each command's flags, from the left column of its help."""
    commands = re.findall(r"^  (topic \w+|\w+) +\w", run("--help"), re.MULTILINE)
    columns = {name: re.findall(r"^  (-.*?)(?:  |$)", run(*name.split(), "--help"), re.MULTILINE) for name in commands}
    return {name: " ".join(re.findall(r"(?<!\S)--?[a-z][a-z-]*", " ".join(found))) for name, found in columns.items()}


def fill(run, folder):
    site = Site(routes())
    crawl = ("crawl", site.url + "/", "--delay", "0", "--concurrency", "1", "--no-sitemaps", "--max-depth", "2")
    (folder / "bees.txt").write_text(TOPIC)
    run(*crawl, "--topic", "bees.txt")
    site.routes["/winter"] = Reply("Sorry", 500)
    run(*crawl, "--refresh")
    site.close()
    (folder / "bees.txt").write_text(TOPIC + "queen\n")
    run("topic", "apply", "--topic", "bees.txt")
    run("index")
    run("export", "-o", "kept.jsonl")
    run("import", "kept.jsonl", "--data", "simhash", "--duplicates", "simhash")
    (folder / "kept.jsonl").unlink()
    for file in folder.glob("*/crawl.sqlite"):
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.executescript("UPDATE runs SET machine = 'elsewhere'; VACUUM")
    return site.url


def answers_of(run, site):
    records = [json.loads(line) for line in run("export", "--all").splitlines()]
    return {
        "site": site,
        "export": records,
        "why": {record["url"]: json.loads(run("why", record["url"], "--json")) for record in records},
        "status": json.loads(run("status", "--json")),
        "topic": json.loads(run("topic", "show", "--json")),
        "search": {query: json.loads(run("search", query, "--json", "--ranking", "cosine")) for query in QUERIES},
    }


def pack(folder):
    with tarfile.open(HERE / "stored.tar.xz", "w:xz") as archive:
        for file in sorted(path for path in folder.rglob("*") if path.is_file()):
            for private in (socket.gethostname(), str(folder), sys.prefix, "site-packages"):
                assert len(private) < 4 or private.encode() not in file.read_bytes(), f"{file} holds {private}"
            entry = tarfile.TarInfo(file.relative_to(folder).as_posix())
            entry.size = file.stat().st_size
            with file.open("rb") as content:
                archive.addfile(entry, content)


def main(program):
    environment = {"no_proxy": "*", "SMARTSPIDER_THESAURI": os.devnull}
    with tempfile.TemporaryDirectory() as scratch:

        def run(*words):
            return subprocess.check_output([program, *words], cwd=scratch, env=environment, encoding="utf-8")

        site = fill(run, Path(scratch))
        pack(Path(scratch))
        for name, value in (("answers", answers_of(run, site)), ("flags", flags_of(run))):
            (HERE / f"{name}.json").write_text(json.dumps(value, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
