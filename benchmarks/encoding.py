"""How fast the encoder reads in int8, beside the same graph in float32, and how far its vectors move.

python -m benchmarks.encoding CORPUS.jsonl.gz... [--model NAME]

The two take turns at each text, on one thread, and are timed in CPU seconds.
"""

import argparse
import gzip
import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import print_table
from indexer.meaning import Encoder, ModelId, load_encoder, resolve
from indexer.meaning.hub import download
from indexer.meaning.layout import files_in, needed_files
from indexer.meaning.preparing import prepare


def sample(corpus: Path, count: int) -> list[str]:
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    return texts[:: max(1, len(texts) // count)][:count]


def in_float32(model: ModelId, target: Path) -> Encoder:
    if model.is_folder:
        source = Path(model.name)
        names = needed_files(files_in(source), source.joinpath)
    else:
        source, names = download(model.name, model.revision)
    prepare(source, names, target, quantised=False)
    return Encoder(model, target, threads=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--texts", type=int, default=50, help="from each corpus")
    parser.add_argument("--tokens", type=int, default=256, help="where a text is cut")
    options = parser.parse_args()
    texts = [text for corpus in options.corpora for text in sample(corpus, options.texts)]
    model = resolve(options.model)
    with TemporaryDirectory() as folder:
        encoders = [in_float32(model, Path(folder)), load_encoder(model, threads=1)]
        limit = min(options.tokens, encoders[0].max_tokens)
        tokens = sum(min(count, limit) for count in encoders[0].count_tokens(texts))
        encoders[1].count_tokens(texts)  # so that neither starts cold
        seconds, cosines = np.zeros(2), []
        for text in texts:
            vectors = []
            for number, encoder in enumerate(encoders):
                started = time.process_time()
                vectors.append(encoder.passages([text], limit)[0])
                seconds[number] += time.process_time() - started
            cosines.append(vectors[0] @ vectors[1])
    speeds = [f"{speed:,.0f}" for speed in tokens / seconds]
    print_table(
        ["Model", "float32, tokens a second", "int8", "Ratio", "Mean cosine", "Least"],
        [[model.name, *speeds, f"{seconds[0] / seconds[1]:.2f}", f"{np.mean(cosines):.4f}", f"{min(cosines):.4f}"]],
    )


if __name__ == "__main__":
    main()
