"""Encodes the articles that lack vectors, and publishes them every few seconds.

The build lock is held only to publish, so other builds go on adding words meanwhile.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from indexer.build.neighbours import update_neighbours
from indexer.build.vectors.choosing import VectorSets
from indexer.build.vectors.encoding import encoded
from indexer.build.vectors.storing import Encoded, updated
from indexer.io.locks import ENCODING, holding
from indexer.meaning import ModelId
from indexer.meaning.passages import MOST_PASSAGES, PASSAGE_WORDS
from indexer.model.arrays import Array
from indexer.model.embeddings import Embeddings
from indexer.model.manifest import Manifest
from indexer.model.mapped import Model
from indexer.model.packs import let_go
from indexer.model.publishing import build_lock, clearing_up, publish

Report = Callable[[str], None]
PUBLISH_SECONDS = 10.0
_WORK_PER_PUBLISHING = 20  # A publish takes longer as the model grows, and must stay a small share.


class _UnwantedError(Exception):
    """Another build has turned vectors off, or chosen another encoder."""


def catch_up(root: Path, encoder: ModelId, report: Report = lambda line: None) -> Manifest:
    """For the articles that the model has now. What is encoded is kept, however this ends."""
    with holding(root / ENCODING, lambda: report("Waiting for another process that is encoding these articles")):
        model = Model.open(root)
        sets = VectorSets.of(model.manifest._asdict())
        try:
            if sets.searched is None or (own := sets.made_by(encoder)) is None:
                raise _UnwantedError
            if len(lacking := np.flatnonzero(~Embeddings(root, own, model).has_vectors)):
                report(f"Words can be searched now. Encoding {_counted(len(lacking))} with {encoder.name}")
                _encode(model, lacking, encoder, report)
            if own is not sets.searched:
                _publish(root, encoder, [], is_complete=True)
            elif sets.spare:
                name = ModelId.from_json(sets.spare.model).name
                report(
                    f"The change to {name} is unfinished. `--meaning-model {name}` carries on; `--rebuild` drops it."
                )
            update_neighbours(root, report)
        except _UnwantedError:
            report("Encoding stopped, as another build has changed --meaning or --meaning-model.")
    return Model.open(root).manifest


def _encode(model: Model, documents: Array, encoder: ModelId, report: Report) -> None:
    work = np.zeros(len(documents))
    for segment, places, numbers in model.by_segment(documents):
        work[places] = np.diff(segment.token_starts)[numbers].clip(1, MOST_PASSAGES * PASSAGE_WORDS)
    shares = work.cumsum() / work.sum()
    started, passages = time.monotonic(), 0
    due = started + PUBLISH_SECONDS
    waiting: list[Encoded] = []
    with closing(encoded(model, documents, encoder)) as parts:
        try:
            for last, part in parts:
                waiting.append(part)
                passages += int(part.sizes.sum())
                if (now := time.monotonic()) >= due:
                    _publish(model.root, encoder, waiting)
                    waiting, done = [], int(documents.searchsorted(last))
                    due = time.monotonic() + max(PUBLISH_SECONDS, _WORK_PER_PUBLISHING * (time.monotonic() - now))
                    left = _duration((now - started) * (1 / shares[done] - 1))
                    report(f"Encoded {done + 1:,} of {_counted(len(documents))}; about {left} left")
                    for segment in model.segments:
                        let_go(segment.arrays)
        finally:
            if waiting:
                _publish(model.root, encoder, waiting)
    taken = _duration(time.monotonic() - started)
    report(f"Encoded {_counted(len(documents))} as {_counted(passages, 'passage')} in {taken}")


def _publish(root: Path, encoder: ModelId, new: Sequence[Encoded], is_complete: bool = False) -> None:
    with build_lock(root, lambda line: None), clearing_up(root):
        model = Model.open(root)
        sets = VectorSets.of(model.manifest._asdict())
        if sets.searched is None or (own := sets.made_by(encoder)) is None:
            raise _UnwantedError
        grown = updated(root, own, model, new)
        if own is sets.searched:
            sets = sets._replace(searched=grown)
        else:
            sets = VectorSets(grown, None) if is_complete else sets._replace(spare=grown)
        publish(root, model.manifest._replace(**sets.fields()), None)


def _counted(count: int, thing: str = "article") -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
