"""nDCG@10 with meaning, beside BM25, `best` by words, and the encoder alone.

python -m benchmarks.meaning_ranking BEIR_FOLDER... [--together A B] [--keep FOLDER] [--meaning-model NAME]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from benchmarks.harness import print_table
from indexer.evaluation.beir import find_file, find_judgements, read_corpus
from indexer.evaluation.judgements import join, read_judgements
from indexer.evaluation.measures import DEPTH, mean, measure
from indexer.evaluation.runs import DEFAULT, Runner, Setting
from indexer.io.table_file import read_queries
from indexer.model.mapped import Model
from indexer.ranking.nearest import Probe, nearest
from smartspider import Collection


def address(folder: Path, name: str) -> str:
    return f"https://{folder.name}.test/{name}"


def indexed(data: Path, folders: Sequence[Path], encoder: str | None) -> Model:
    collection = Collection(data, database="")
    for folder in folders:
        documents = (one for one in read_corpus(find_file(folder, "corpus")) if one.text)
        records = ({"url": address(folder, one.id), "title": one.title, "text": one.text} for one in documents)
        collection.add(records, duplicates="off")
    collection.index(meaning=True, meaning_model=encoder)
    return Model.open(data / "model")


def figures(model: Model, folder: Path) -> list[str]:
    queries, judgements = dict(read_queries(find_file(folder, "queries"))), read_judgements(find_judgements(folder))
    questions = join(
        queries, judgements, lambda name: model.document_at(address(folder, name)), count_unknown=True
    ).questions
    runner = Runner(model, meaning=True)
    vectors = runner.meaning.encoder.queries([text for text, _ in questions])
    measured = [
        runner.measure_each(questions, Setting("bm25")),
        runner.measure_each(questions, DEFAULT),
        [
            measure(nearest(model, Probe(vector), DEPTH).documents.tolist(), grades, model.size)
            for vector, (_, grades) in zip(vectors, questions, strict=True)
        ],
        runner.measure_each(questions, DEFAULT._replace(meaning=True)),
    ]
    return [f"{mean(each).ndcg:.3f}" for each in measured]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="BEIR_FOLDER")
    parser.add_argument("--together", nargs=2, type=Path, metavar="BEIR_FOLDER", help="also in one collection")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where the vectors stay for another run")
    parser.add_argument("--meaning-model", metavar="NAME|DIR")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        root, rows = arguments.keep or Path(scratch), []
        for folder in arguments.folders:
            rows.append([folder.name, *figures(indexed(root / folder.name, [folder], arguments.meaning_model), folder)])
        if pair := arguments.together:
            both = root / "+".join(folder.name for folder in pair)
            if (root / pair[0].name).exists() and not both.exists():
                copytree(root / pair[0].name, both)  # with its vectors
            model = indexed(both, pair, arguments.meaning_model)
            rows += [
                [f"{one.name}, mixed with {other.name}", *figures(model, one)] for one, other in (pair, pair[::-1])
            ]
    print_table(["nDCG@10", "BM25", "`best` by words", "The encoder alone", "`best` with meaning"], rows)


if __name__ == "__main__":
    main()
