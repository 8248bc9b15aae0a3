"""A build on the last one, in many pieces, or on a cluster gives the model of a plain one."""

import itertools
import json
import random
import socket
import warnings

import pytest
from Sastrawi.Stemmer.StemmerFactory import StemmerFactory

from indexer import Searcher
from indexer.analysis import stem
from indexer.build import batches, build_model, cluster, lexicon
from indexer.errors import IndexerError
from indexer.model.options import IndexOptions
from tests.support.site import paragraphs
from tests.support.views import write_views


def texts(numbers):
    return [
        {"title": f"Pembangunan {n}", "text": " ".join(paragraphs(n)), "language": ("id", "en", None)[n % 3]}
        for n in numbers
    ]


def files(data):
    manifest = json.loads((data / "model/manifest.json").read_text())
    return [(data / "model" / pack[0]).read_bytes() for pack in (*manifest["segments"], *manifest["packs"].values())]


def test_only_changed_articles_are_analysed_again_and_the_answers_are_the_same(data, tmp_path, monkeypatch):
    articles = [one | {"change": 1} for one in texts(range(40))]
    build_model(write_views(data, articles))
    articles[0] |= {"title": "Judul lain", "change": 2}
    articles[2]["also_at"] = ["https://copy.test/"]
    articles += texts([77])
    build_model(write_views(tmp_path / "plain", articles))

    seen, tokenise_all = [], batches.tokenise_all
    monkeypatch.setattr(batches, "tokenise_all", lambda some: seen.extend(some[::2]) or tokenise_all(some))
    build_model(write_views(data, [*articles[:-1], articles[-1] | {"change": 1}]))
    assert seen == [b"Judul lain", b"Pembangunan 2", b"Pembangunan 77"]
    for query in ("river village", "judul", "marker2"):
        assert Searcher.open(data).search(query) == Searcher.open(tmp_path / "plain").search(query)
    build_model(data, rebuild=True)
    assert len(seen) == 3 + len(articles)


def test_a_build_in_many_pieces_on_many_cores_gives_the_same_files(data, monkeypatch):
    build_model(write_views(data, texts(range(40))))
    whole = files(data)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 3000)
    monkeypatch.setattr(lexicon, "WORDS_PER_TASK", 7)
    build_model(data, rebuild=True)
    assert files(data) == whole


def test_new_overrides_and_damage_are_not_carried_over(data, tmp_path):
    (tmp_path / "overrides").write_text("keep: pembangunan\nstop: river")
    options = IndexOptions(overrides=str(tmp_path / "overrides"))
    build_model(write_views(tmp_path / "plain", texts(range(40))), options)
    build_model(write_views(data, texts(range(40))))
    build_model(data, options)
    assert files(data) == files(tmp_path / "plain")

    (segment,) = data.glob("model/segment-*")
    with segment.open("r+b") as file:
        file.seek(segment.stat().st_size // 2)
        file.write(b"x" * 64)
    build_model(data)
    assert files(data) == files(tmp_path / "plain")


def test_stems_are_those_of_pysastrawi_as_it_comes():
    factory, chance = StemmerFactory(), random.Random(0)
    plain = factory.create_stemmer()
    roots = [root for root in factory.get_words() if root.isalpha() and root.isascii() and root.islower()]
    starts = "_ di ke se ber be ter te me mem men meng meny memper pe pem pen peng per ku kau diper"
    ends = "_ i an kan nya lah kannya isme"
    words = [
        (start + chance.choice(roots) + end).replace("_", "")
        for start, end, _ in itertools.product(starts.split(), ends.split(), range(6))
    ]
    words += [root[0] + infix + root[1:] for root in chance.sample(roots, 100) for infix in ("el", "em", "er", "in")]
    assert [stem(word, "id") for word in words] == [plain.stem(word) for word in words]


def test_a_dask_cluster_does_the_analysis_and_gives_the_same_files(data, collection, monkeypatch):
    from distributed import Client, LocalCluster

    collection.add({"url": f"https://news.test/{n}", **one} for n, one in enumerate(texts(range(40))))
    build_model(data)
    plain = files(data)
    shape = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with warnings.catch_warnings(action="ignore"), LocalCluster(**shape, dashboard_address="127.0.0.1:0") as local:
        collection.run("index", "--rebuild", "--cluster", local.scheduler_address)
        with Client(local) as client:
            assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 2
    assert files(data) == plain

    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
    monkeypatch.setattr(cluster, "_WAIT_SECONDS", 0.3)
    with pytest.raises(IndexerError, match="No Dask scheduler answers"), cluster.on_cluster(address):
        pass
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(IndexerError, match="timed out"):
        cluster.on_cluster(f"tcp://127.0.0.1:{silent.getsockname()[1]}").__enter__()


def test_a_dask_worker_without_the_package_is_named_in_one_line(collection):
    from distributed import LocalCluster

    collection.add({"url": f"https://news.test/{n}", **one} for n, one in enumerate(texts(range(3))))
    shape = {"n_workers": 1, "host": "127.0.0.1", "preload": ["import sys\nsys.modules['indexer'] = None"]}
    with warnings.catch_warnings(action="ignore"), LocalCluster(**shape, dashboard_address="127.0.0.1:0") as local:
        said = collection.run("index", "--cluster", local.scheduler_address, expect=1).err
    assert "Install the same releases" in said and said.count("\n") == 1
