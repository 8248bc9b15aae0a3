"""The steps of a build, in order."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from indexer.analysis import ANALYSIS_VERSION
from indexer.build.lexicon import write_lexicon
from indexer.build.links import write_anchors, write_pagerank
from indexer.build.postings import write_postings
from indexer.build.remembering import Choices, choose
from indexer.build.replacing import check_replacing
from indexer.build.reuse import Earlier, write_checksum
from indexer.build.scanning import scan_articles
from indexer.build.synonyms.formats import Rule
from indexer.build.synonyms.writing import write_thesaurus
from indexer.errors import IndexerError
from indexer.io.location import MODEL_NAME
from indexer.io.sources import find_source
from indexer.io.views import Snapshot, open_snapshot
from indexer.model.arrays import ArrayWriter
from indexer.model.manifest import FORMAT_VERSION, Manifest
from indexer.model.options import IndexOptions
from indexer.model.publishing import build_lock, new_folder, publish


def build_model(
    data: Path,
    options: IndexOptions | None = None,
    report: Callable[[str], None] = lambda line: None,
    *,
    database: str | None = None,
    full: bool = False,
    force: bool = False,
    may_be_empty: bool = False,
) -> Manifest:
    """Index the collection in the folder `data`, and make the result its current model.

    `database` names a server to read it from, by default $SMARTSPIDER_DATABASE; "" means the folder's own file.
    With `full`, unchanged articles are analysed again too. A model is replaced from a different database only with
    `force`, and from an empty one only with that or `may_be_empty`.
    """
    root = data / MODEL_NAME

    @contextmanager
    def checked() -> Iterator[Snapshot]:
        with open_snapshot(source) as snapshot:
            if not force:
                check_replacing(root, snapshot.collection, snapshot.is_empty() and not may_be_empty)
            yield snapshot

    try:
        source = find_source(data, database)
        root.mkdir(parents=True, exist_ok=True)
        with build_lock(root, report):
            chosen = choose(options or IndexOptions(), root, report)
            with new_folder(root) as folder:
                manifest = _write_model(checked(), folder, chosen, Earlier() if full else Earlier.open(root), report)
                publish(root, manifest)
    except OSError as error:
        raise IndexerError(
            f"Cannot write the model in {root} ({error.strerror or error}). Check its permissions and free space."
        ) from error
    return manifest


def _write_model(
    reading: AbstractContextManager[Snapshot],
    folder: Path,
    chosen: Choices,
    earlier: Earlier,
    report: Callable[[str], None],
) -> Manifest:
    output, scratch = ArrayWriter(folder), ArrayWriter(folder / "scratch")
    with reading as snapshot:
        scan = scan_articles(snapshot.articles(), earlier, output, scratch, report)
        lexicon = write_lexicon(scan, chosen.overrides, earlier, output, report)
        earlier.close()
        if scan.analysed < len(scan.analyses):
            report(f"Analysed {scan.analysed:,} new or changed of {len(scan.analyses):,} articles")
        ids = output.read("documents.id", 0, len(scan.analyses))
        write_pagerank(snapshot.links(), ids, output)
        write_anchors(snapshot.anchors(), ids, scan.analyses, lexicon.term_of, output, scratch)
        own = [*(Rule(group, group) for group in snapshot.synonym_groups()), *chosen.synonyms]
    write_thesaurus(own, bool(chosen.options.office_thesauri), set(lexicon.words), lexicon, output, report)
    average_length = write_postings(scan, lexicon, str(chosen.options.idf), output, scratch, report)
    for name, content in chosen.copies.items():
        (folder / name).write_bytes(content)
    shutil.rmtree(scratch.folder)
    write_checksum(output)
    return Manifest(
        format_version=FORMAT_VERSION,
        analysis_version=ANALYSIS_VERSION,
        folder=folder.name,
        built_at=datetime.now(UTC).isoformat(timespec="seconds"),
        collection=snapshot.collection,
        changes=snapshot.changes,
        options=chosen.for_manifest(),
        documents=len(scan.analyses),
        languages=scan.languages,
        stop_words={analysis: sorted(words) for analysis, words in lexicon.stop_words.items()},
        vector_stop_words={analysis: sorted(words) for analysis, words in lexicon.vector_stop_words.items()},
        stems=lexicon.own_stems,
        average_length=average_length,
        files=output.seal(),
    )
