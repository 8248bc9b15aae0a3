import json

import pytest

from smartspider.base.article import Article
from smartspider.base.errors import UserError
from smartspider.cli import main
from smartspider.topics import catalogue, load_topic, make_scorer

TEXTS = {
    "web-design": (
        "A website needs a clear layout, readable fonts and simple navigation, all set in CSS.",
        "Situs web perlu tata letak yang rapi, tipografi yang jelas dan navigasi yang mudah.",
    ),
    "jobs-and-start-ups": (
        "The startup's founders are hiring employees, and pay good salaries.",
        "Pendiri perusahaan rintisan itu membuka lowongan karyawan dengan gaji tinggi.",
    ),
    "health": (
        "Doctors at the hospital treat patients whose symptoms suggest an infection.",
        "Dokter di rumah sakit mengobati pasien dengan gejala infeksi.",
    ),
    "finance": (
        "The central bank raised interest rates as inflation hurt the economy.",
        "Bank sentral menaikkan suku bunga karena inflasi menekan ekonomi.",
    ),
    "sport": (
        "The coach blamed the referee after the football match that decided the league.",
        "Pelatih menyalahkan wasit seusai pertandingan sepak bola penentu juara liga.",
    ),
}


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_a_shipped_topic_keeps_its_own_subject_in_both_languages(name):
    scorer = make_scorer(load_topic(name))
    for subject, texts in TEXTS.items():
        for text, language in zip(texts, ("en", "id"), strict=True):
            assert scorer.score(Article("", text, language)).on_topic == (subject == name), text


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Web Design", "web design"),
        ("jobs & startups", "jobs and start-ups"),
        ("sports", "sport"),
        ("olah raga", "sport"),
    ],
)
def test_names_are_forgiving(typed, name):
    assert load_topic(typed).name == name


def test_a_file_comes_before_a_name_and_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "health").mkdir()
    (tmp_path / "sport").write_text("chess")
    assert [load_topic(name).concepts[0].name for name in ("health", "sport")] == ["health", "chess"]
    for mistyped in ("helth", "health.yaml"):
        with pytest.raises(UserError, match="web-design, jobs-and-start-ups, health, finance, sport"):
            load_topic(mistyped)


def test_show(tmp_path, capsys):
    path = tmp_path / "t.yaml"
    path.write_text("concepts:\n  web: [{term: css, weight: 2, learned: yes}, -spider]\nsynonyms: {web: www}")
    assert main(["topic", "show", str(path)]) == 0
    assert capsys.readouterr().out.splitlines()[:6] == [
        "t: 3 concepts, 1 excluding, 1 learned",
        "",
        " weight  term",
        "    0.1  web = www",
        "     2*    css  (learned)",
        "exclude    spider",
    ]


def test_show_gives_the_collections_topic(tmp_path, capsys):
    data, records = ["--data", str(tmp_path / "data")], tmp_path / "a.jsonl"
    assert main(["topic", "show", *data]) == 1
    records.write_text(json.dumps({"url": "https://example.org/a", "title": "Bees", "text": "Bees make honey. " * 30}))
    assert main(["import", str(records), "--keywords", "bee, honey", "--keywords=-wasp", *data]) == 0
    capsys.readouterr()
    for words in ([*data, "topic", "show"], ["topic", *data, "show"], ["topic", "show", *data]):
        assert main([*words, "--json"]) == 0
        concepts = json.loads(capsys.readouterr().out)["concepts"]
        assert [(c["term"], c["weight"]) for c in concepts] == [("bee", 0.1), ("honey", 0.1), ("wasp", None)]


def test_list_and_usage(capsys):
    assert main(["topic", "list", "--json"]) == 0
    assert [json.loads(line)["name"] for line in capsys.readouterr().out.splitlines()] == list(TEXTS)
    assert [main(["topic", *words]) for words in ([], ["--help"], ["sow"])] == [2, 0, 2]
