"""What a build derives from the whole collection: the links, the thesaurus and the TF-IDF model."""

from collections.abc import Callable

import xxhash

from indexer.build.links import packed_links
from indexer.build.remembering import Choices
from indexer.build.synonyms.formats import Rule
from indexer.build.synonyms.writing import packed_thesaurus
from indexer.io.views import Snapshot
from indexer.model.manifest import Manifest
from indexer.model.mapped import Model
from indexer.model.packs import write_pack
from indexer.model.vectorizer import fitted_vectorizer, saved_form
from indexer.model.vectors import Vectors


def finished(
    model: Model, snapshot: Snapshot, chosen: Choices, report: Callable[[str], None]
) -> tuple[Manifest, bytes | None]:
    """The model's manifest with those added, and the saved form of its vectorizer."""
    own = [*(Rule(group, group) for group in snapshot.synonym_groups()), *chosen.synonyms]
    vectors = Vectors(model)
    made = {
        "links": packed_links(model, snapshot),
        "thesaurus": packed_thesaurus(model, own, bool(chosen.options.office_thesauri), report),
        "norms": {"norms": vectors.norms},
    }
    packs = model.manifest.packs | {kind: list(write_pack(model.root, kind, arrays)) for kind, arrays in made.items()}
    if not vectors.vocabulary:  # scikit-learn has no empty vectorizer
        return model.manifest._replace(packs=packs), None
    vectorizer = saved_form(fitted_vectorizer(model, vectors))
    return model.manifest._replace(packs=packs, vectorizer=xxhash.xxh3_64_intdigest(vectorizer)), vectorizer
