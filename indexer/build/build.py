"""The steps of a build: find what changed, add it as segments, merge, finish, publish, encode."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from indexer.analysis import ANALYSIS_VERSION
from indexer.analysis.stemming import analysis_of
from indexer.build.lexicon import TermRules
from indexer.build.remembering import Choices, choose
from indexer.build.replacing import NothingToIndexError, check_replacing
from indexer.build.updating import SegmentSet
from indexer.build.vectors.catching_up import catch_up
from indexer.build.vectors.choosing import VectorSets, sound_sets, with_encoder
from indexer.build.vectors.storing import updated
from indexer.errors import IndexerError
from indexer.io.damage import has_model
from indexer.io.location import MODEL_NAME
from indexer.io.sources import find_source
from indexer.io.views import Snapshot, open_snapshot
from indexer.meaning import ModelId, resolve
from indexer.model.articles import Articles
from indexer.model.manifest import FORMAT_VERSION, Manifest
from indexer.model.mapped import Model
from indexer.model.options import IndexOptions
from indexer.model.packs import Pack, is_sound, write_pack
from indexer.model.publishing import build_lock, clearing_up, publish
from indexer.text_analyzer import vector_stop_words

Report = Callable[[str], None]
# An update in passing keeps these from the last finished build. The vectors' norms would no longer be right.
_CARRIED_OVER = ("links", "neighbours", "thesaurus")


def build_model(
    data: Path,
    options: IndexOptions | None = None,
    report: Report = lambda line: None,
    *,
    database: str | None = None,
    rebuild: bool = False,
    force: bool = False,
    may_be_empty: bool = False,
    finish: bool = True,
    encode: bool = True,
) -> Manifest:
    """Brings the model in the folder `data` up to date with its collection.

    `database` names a server to read it from, by default $SMARTSPIDER_DATABASE; "" means the folder's own file.
    With `rebuild`, it starts afresh. A model is replaced from a different database only with `force`, and from an empty
    one only with that or `may_be_empty`. Without `finish` it is an update in passing, which puts off all that needs
    the whole collection: the vectorizer, the links and the thesaurus. It never leaves an empty model.
    Once the words are published, a finishing build encodes the articles that lack vectors, if `encode` allows.
    """
    root = data / MODEL_NAME
    try:
        source = find_source(data, database)
        options = with_encoder(options or IndexOptions(), data, database, report, encodes=encode and finish)
        root.mkdir(parents=True, exist_ok=True)
        with build_lock(root, report), clearing_up(root):
            chosen = choose(options, root, report)
            with open_snapshot(source, checks_pages=finish) as snapshot:
                if not finish and snapshot.is_empty():
                    raise NothingToIndexError(f"{source.name} has no kept articles yet.")
                if not force:
                    check_replacing(root, snapshot.collection, snapshot.is_empty() and not may_be_empty)
                manifest, vectorizer = _build(root, snapshot, chosen, report, rebuild, finish)
            publish(root, manifest, vectorizer)
        if encode and finish and isinstance(options.meaning_model, ModelId):
            resolve(options.meaning_model.name, options.meaning_model.revision)  # a search needs it on this machine
            manifest = catch_up(root, options.meaning_model, report)
    except OSError as error:
        raise IndexerError(
            f"Cannot write the model in {root} ({error.strerror or error}). Check its permissions and free space."
        ) from error
    return manifest


def _build(
    root: Path, snapshot: Snapshot, chosen: Choices, report: Report, rebuild: bool, finish: bool
) -> tuple[Manifest, bytes | None]:
    """The new manifest, and the saved form of its vectorizer."""
    rules = TermRules(chosen.overrides)
    earlier = None if rebuild else _to_build_on(root, snapshot, rules)
    # Starting afresh reads everything anyway, and must not take the links and synonyms from a model that had them.
    finish = finish or (earlier is None and has_model(root.parent))
    segments = SegmentSet(root, rules, earlier, report)
    segments.update(snapshot)
    encoder = chosen.options.meaning_model if isinstance(chosen.options.meaning_model, ModelId) else None
    segments.merge(finish, needs_digests=encoder is not None)
    articles = Articles(segments.segments)
    vectors = sound_sets(root).using(encoder, rebuild)
    if encoder:
        vectors = VectorSets(*(one and updated(root, one, articles, purge=rebuild) for one in vectors))
    packs = {kind: pack for kind, pack in earlier.manifest.packs.items() if kind in _CARRIED_OVER} if earlier else {}
    if chosen.copies:
        copies = {name: np.frombuffer(content, np.uint8) for name, content in chosen.copies.items()}
        packs["choices"] = list(write_pack(root, "choices", copies))
    languages = _languages(articles)
    analyses = list(dict.fromkeys(map(analysis_of, languages)))
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        analysis_version=ANALYSIS_VERSION,
        built_at=datetime.now(UTC).isoformat(timespec="seconds"),
        collection=snapshot.collection,
        changes=snapshot.changes,
        options=chosen.for_manifest(),
        documents=sum(languages.values()),
        languages=languages,
        stop_words={analysis: sorted(rules.stop_words[analysis]) for analysis in analyses},
        vector_stop_words={one: sorted(chosen.overrides.stop_words(one, vector_stop_words(one))) for one in analyses},
        stems=rules.stems,
        rules=rules.digest(),
        segments=segments.packs(),
        deleted=segments.deleted(),
        packs=packs,
        vectorizer=None,
        **vectors.fields(),
    )
    if not finish:
        return manifest, None
    from indexer.build.finishing import finished  # scikit-learn is slow to import

    return finished(Model(root, manifest, segments.segments, {}), snapshot, chosen, report)


def _to_build_on(root: Path, snapshot: Snapshot, rules: TermRules) -> Model | None:
    """The present model, if it is sound and was made in the same way from an earlier state of this collection."""
    try:
        model = Model.open(root)
    except IndexerError:
        return None
    manifest = model.manifest
    is_alike = (manifest.rules, manifest.collection) == (rules.digest(), snapshot.collection)
    packs = (Pack(*entry) for entry in (*manifest.segments, *manifest.packs.values()))
    is_earlier = is_alike and manifest.changes <= snapshot.changes
    return model if is_earlier and all(is_sound(root, pack) for pack in packs) else None


def _languages(articles: Articles) -> dict[str, int]:
    """The commonest first, and of equals the one that came first."""
    numbers, firsts, counts = np.unique(articles.column("language"), return_index=True, return_counts=True)
    order = np.lexsort((firsts, -counts))
    return dict(zip(map(articles.names("language").__getitem__, numbers[order]), counts[order].tolist(), strict=True))
