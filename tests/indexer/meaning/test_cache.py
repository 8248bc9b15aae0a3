import hashlib
import json
import os
import shutil
import subprocess
import sys
from itertools import takewhile

import pytest

from indexer.errors import IndexerError
from indexer.meaning import ModelId, extra, load_encoder, resolve
from indexer.meaning.layout import files_in
from tests.support import site
from tests.support.encoder import write_json, write_modules
from tests.support.meaning import index_with_meaning
from tests.support.site import Reply, Site

COMMIT = "c0" * 20


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SMARTSPIDER_ENCODERS", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(tiny_encoder, tmp_path, cache):
    return shutil.copytree(tiny_encoder, tmp_path / "model")


FAULTS = {
    "does not exist": shutil.rmtree,
    "only in a pickle": lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"),
    "neither model.safetensors": lambda folder: (folder / "model.safetensors").unlink(),
    "no tokenizer.json": lambda folder: (folder / "tokenizer.json").unlink(),
    "architecture, mamba,": lambda folder: write_json(folder / "config.json", {"model_type": "mamba"}),
    "not valid JSON": lambda folder: (folder / "config.json").write_text("<html>"),
    "damaged": lambda folder: os.truncate(folder / "model.safetensors", 5000),
    "code of its own": lambda folder: write_json(folder / "modules.json", [{"path": "", "type": "custom.Transformer"}]),
    "unknown kind, LSTM": lambda folder: write_modules(folder, "1_LSTM"),
    "pickle could run code": lambda folder: write_modules(folder, "1_Pooling", "2_Dense"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_unusable_folder_gets_one_line_and_leaves_nothing(fault, folder, cache):
    FAULTS[fault](folder)
    with pytest.raises(IndexerError, match=fault) as caught:
        resolve(str(folder))
    assert "\n" not in str(caught.value)
    assert [path.name for path in cache.glob("*/*/*")] in ([], [".lock"])


def test_a_folder_is_known_by_the_files_that_are_read(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    model = resolve("model")
    (folder / "README.md").write_text("Notes")
    assert resolve(str(folder), model.revision) == model == resolve("./model/")
    write_json(folder / "1_Pooling/config.json", {"pooling_mode": "cls"})
    with pytest.raises(IndexerError, match="have changed"):
        load_encoder(model)
    assert resolve("model").revision != model.revision


def test_a_killed_preparation_is_done_again_and_a_damaged_one_is_named(folder, cache):
    model = resolve(str(folder))
    (prepared,) = cache.glob(f"*/*/{model.revision}")
    prepared.rename(prepared.with_name(".draft")).joinpath("leftover").touch()
    assert resolve(str(folder)) == model
    assert not (prepared / "leftover").exists()
    os.truncate(prepared / "graph.onnx", 100)
    with pytest.raises(IndexerError, match="Delete "):
        load_encoder(model)


def test_a_search_downloads_nothing(cache):
    with pytest.raises(IndexerError, match="not on this machine"):
        load_encoder(ModelId("made/up", COMMIT), download=False)


def test_without_the_extra_one_line_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    with pytest.raises(IndexerError, match=r'pip install "\.\[meaning\]"'):
        resolve(None)


def hub_routes(folder):
    files = {name: (folder / name).read_bytes() for name in files_in(folder)}
    files |= {"pytorch_model.bin": b"a pickle", "modeling.py": b"code", "onnx/model.onnx": b"not needed"}
    tags = {name: hashlib.sha1(body).hexdigest() for name, body in files.items()}
    tree = [{"type": "file", "path": name, "size": len(files[name]), "oid": tags[name]} for name in files]
    info = {"id": "made/tiny", "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
    return {
        "/api/models/made/tiny": json.dumps(info),
        f"/api/models/made/tiny/revision/{COMMIT}": json.dumps(info),
        f"/api/models/made/tiny/tree/{COMMIT}": json.dumps(tree),
        **{
            f"/made/tiny/resolve/{COMMIT}/{name}": Reply(body, headers={"ETag": tags[name], "X-Repo-Commit": COMMIT})
            for name, body in files.items()
        },
    }


USE = """
import sys
from indexer.errors import IndexerError
from indexer.meaning import load_encoder, resolve

for name in sys.argv[1:]:
    try:
        encoder = load_encoder(resolve(name))
        print(encoder.model.revision, encoder.dimensions, sorted({"huggingface_hub", "onnx"} & set(sys.modules)))
    except IndexerError as error:
        print(error)
"""


@pytest.fixture
def mock_hub(folder, serve, tmp_path, monkeypatch):
    """The server, the environment that leads to it, and a list: each True in it cuts one download short."""
    routes, cut = hub_routes(folder), []

    def answer(request):
        reply = routes.get(request.path.partition("?")[0])
        if request.command == "HEAD":
            request.send_response(200)
            for name, value in (reply.headers | {"Content-Length": len(reply.body)}).items():
                request.send_header(name, value)
            request.end_headers()
            return Site.ANSWERED
        if request.path.endswith(".safetensors") and cut and cut.pop():
            return Reply(reply.body[:1000], headers=reply.headers)
        return reply

    monkeypatch.setattr(site._Handler, "do_HEAD", site._Handler.do_GET, raising=False)
    hub = serve({}, otherwise=answer)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment["HF_HUB_DISABLE_TELEMETRY"] = "1"
    environment |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "hub"), "no_proxy": "*"}
    return hub, environment, cut


def test_a_hub_model_is_downloaded_once_and_a_cut_download_damages_nothing(mock_hub):
    hub, environment, cut = mock_hub
    cut.append(True)

    def use(*names):
        command = [sys.executable, "-c", USE, *names]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.splitlines()

    missing, failed, done = use("made/up", "made/tiny", "made/tiny")
    assert "hub does not offer it" in missing
    assert failed.startswith("Could not download the model made/tiny")
    assert done.startswith(f"{COMMIT} 256")
    assert not [asked for asked in hub.log if asked.path.endswith((".bin", ".py", ".onnx"))]
    hub.log.clear()
    assert use("made/tiny") == [f"{COMMIT} 256 []"]
    assert hub.log == []


def test_a_copied_model_gets_its_encoder_when_asked_and_when_served(mock_hub, folder, tmp_path):
    hub, environment, cut = mock_hub
    copy = shutil.copytree(index_with_meaning(tmp_path / "data", folder) / "model", tmp_path / "copy")
    manifest = copy / "manifest.json"
    text = manifest.read_text().replace(resolve(str(folder)).revision, COMMIT)
    manifest.write_text(text.replace(json.dumps(str(folder)), '"made/tiny"'))

    def start(*arguments):
        command = [sys.executable, "-m", "smartspider", *arguments, "--data", copy]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def said_by_serve():
        with start("serve", "--port", "0") as server:
            said = "".join(takewhile(lambda line: not line.startswith("Serving"), server.stdout))
            assert server.poll() is None
            server.kill()
        return said

    assert "`--meaning` gets it" in start("search", "kiper").communicate()[0]
    assert hub.log == []
    cut.append(True)
    assert "by words alone. Could not download the model made/tiny" in said_by_serve()
    assert "keeper.test" in start("search", "kiper", "--meaning").communicate()[0]
    hub.log.clear()
    assert said_by_serve() == ""
    assert hub.log == []


def test_a_folder_that_has_gone_is_asked_for_at_its_path(folder):
    model = resolve(str(folder))
    shutil.rmtree(folder)
    with pytest.raises(IndexerError, match="Put it at that path"):
        resolve(model.name, model.revision)
