"""Trains the block classifier and saves it in the package: python -m training.extraction DATA_FOLDER"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

from smartspider.pages.body.classifier import MODEL_FILE
from training.examples import labelled_pages, manual_pages, read_truth, site_of
from training.fitting import FOLDS, fit

TRAINING_SET = "wcxb-train"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds extraction/")
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    arguments = parser.parse_args()
    sets = arguments.data / "extraction"
    measured = [truth.parent for truth in sets.glob("*/truth.jsonl") if truth.parent.name != TRAINING_SET]
    unseen_sites = {site_of(row["url"]) for folder in measured for row in read_truth(folder)}
    examples = labelled_pages(sets / TRAINING_SET, unseen_sites) + manual_pages()
    classifier, held_out = fit(examples)
    classifier.save(arguments.output)

    scores = defaultdict(list)
    for example, chances in zip(examples, held_out, strict=True):
        lengths, chosen = np.array(list(map(len, example.layout.texts))), chances > 0.5
        scores[example.kind].append(2 * (lengths * chosen) @ example.labels / (lengths @ (chosen + example.labels)))
    print(f"{len(examples)} pages. F1 over characters of the classifier alone, in {FOLDS} folds by site:")
    for kind, values in sorted(scores.items()):
        print(f"  {kind:<14}{len(values):>4} pages  {mean(values):.3f}")


if __name__ == "__main__":
    main()
