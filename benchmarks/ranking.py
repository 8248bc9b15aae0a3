"""Our three rankings beside bm25s and tantivy, and what each step of `best` contributes.

python -m benchmarks.ranking BEIR_FOLDER...
"""

import argparse
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import bm25s
import Stemmer
import tantivy

from benchmarks.harness import ndcg_gain, print_table
from indexer.analysis import stem, stop_words
from indexer.evaluation.beir import find_file, find_judgements, indexed_corpus, read_corpus
from indexer.evaluation.judgements import Question, join, read_judgements
from indexer.evaluation.measures import DEPTH, Measures, mean, measure
from indexer.evaluation.runs import DEFAULT, Runner, Setting
from indexer.io.table_file import read_queries
from indexer.model.mapped import K1, B
from indexer.ranking import compounds, feedback, lexical
from smartspider.pages import detect_language

Search = Callable[[str], list[int]]
_SNOWBALL = {"en": "english", "id": "indonesian"}


def _skip(*_: object) -> None:
    pass


# How to take each step out.
STEPS = {
    "words as written": patch.multiple(lexical, AS_WRITTEN={}, AS_WRITTEN_OTHERWISE=0),
    "joined words": patch.multiple(compounds, find_compounds=lambda *_: []),
    "burstiness": patch.multiple(lexical, BURSTINESS=0),
    "title and opening": patch.multiple(lexical, TITLE=0),
    "proximity": patch.multiple(lexical, ADJACENT=0),
    "feedback terms": patch.multiple(feedback, add_feedback=_skip),
    "neighbours": patch.multiple(feedback, add_neighbours=_skip),
    "less feedback for exact matches": patch.multiple(feedback, MOST_EXACT_WORDS=0),
    "room for other meanings": patch.multiple(feedback, make_room_for_other_meanings=_skip),
}


class Judged(NamedTuple):
    corpus: Path
    runner: Runner
    questions: list[Question]


@contextmanager
def open_judged(folder: Path) -> Iterator[Judged]:
    corpus, queries, qrels = find_file(folder, "corpus"), find_file(folder, "queries"), find_judgements(folder)
    if not (corpus and queries and qrels):
        raise SystemExit(f"{folder} is not a BEIR folder: it needs a corpus, queries and qrels.")
    with indexed_corpus(corpus, detect_language) as (model, numbers):
        joined = join(dict(read_queries(queries)), read_judgements(qrels), numbers.get, count_unknown=True)
        yield Judged(corpus, Runner(model), joined.questions)


def analyser(language: str, ours: bool) -> Callable[[str], list[str]]:
    """Peers get our stop list, and either Snowball's stemmer or ours."""
    stopped, snowball = stop_words(language), Stemmer.Stemmer(_SNOWBALL.get(language, "porter"))

    def analyse(text: str) -> list[str]:
        words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in stopped]
        return [stem(word, language) for word in words] if ours else snowball.stemWords(words)

    return analyse


def with_bm25s(texts: list[str], analyse: Callable[[str], list[str]]) -> Search:
    engine = bm25s.BM25(k1=K1, b=B)
    engine.index([analyse(text) for text in texts], show_progress=False)

    def search(query: str) -> list[int]:
        found, scores = engine.retrieve([analyse(query)], k=min(DEPTH, len(texts)), show_progress=False)
        return found[0][scores[0] > 0].tolist()

    return search


def with_tantivy(texts: list[str], analyse: Callable[[str], list[str]]) -> Search:
    schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="whitespace").build()
    index = tantivy.Index(schema)
    # One thread and one segment, so that tantivy numbers the documents in our order.
    writer = index.writer(heap_size=1_000_000_000, num_threads=1)
    for text in texts:
        writer.add_document(tantivy.Document(text=" ".join(analyse(text))))
    writer.commit()
    index.reload()
    searcher = index.searcher()
    if searcher.num_segments != 1:
        raise SystemExit("The corpus is too large for one tantivy segment.")

    def search(query: str) -> list[int]:
        terms = [(tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", term)) for term in analyse(query)]
        return [address.doc for _, address in searcher.search(tantivy.Query.boolean_query(terms), DEPTH).hits]

    return search


def systems(judged: Judged) -> dict[str, list[Measures]]:
    runner, questions = judged.runner, judged.questions
    texts = [f"{document.title}\n{document.text}" for document in read_corpus(judged.corpus)]
    languages = runner.model.manifest.languages
    language = max(languages, key=languages.__getitem__)
    peers = {
        "bm25s, Snowball stems": with_bm25s(texts, analyser(language, ours=False)),
        "bm25s, our stems": with_bm25s(texts, analyser(language, ours=True)),
        "tantivy, Snowball stems": with_tantivy(texts, analyser(language, ours=False)),
    }
    measured = {
        name: [measure(search(text), grades, len(texts)) for text, grades in questions]
        for name, search in peers.items()
    }
    for setting in (Setting("cosine"), Setting("bm25"), DEFAULT):
        measured[f"`{setting.ranking}`"] = runner.measure_each(questions, setting)
    return measured


def contributions(judged: Judged, best: list[Measures]) -> dict[str, str]:
    gains = {}
    for switch in ("thesaurus", "feedback"):
        without = judged.runner.measure_each(judged.questions, DEFAULT._replace(**{switch: False}))
        gains[f"the {switch} switch"] = ndcg_gain(best, without)
    for step, taken_out in STEPS.items():
        with taken_out:
            gains[step] = ndcg_gain(best, judged.runner.measure_each(judged.questions, DEFAULT))
    return gains


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="BEIR_FOLDER")
    folders = parser.parse_args().folders
    figures, gains = [], []
    for folder in folders:
        with open_judged(folder) as judged:
            measured = systems(judged)
            figures.append({name: f"{mean(each).ndcg:.3f} / {mean(each).map:.3f}" for name, each in measured.items()})
            gains.append(contributions(judged, measured["`best`"]))
    for corner, columns in (("nDCG@10 / MAP", figures), ("nDCG@10 gained by", gains)):
        rows = ([name, *(column[name] for column in columns)] for name in columns[0])
        print_table([corner, *(folder.name for folder in folders)], rows)
        print()


if __name__ == "__main__":
    main()
