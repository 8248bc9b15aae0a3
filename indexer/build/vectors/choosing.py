"""Which encoder a build uses, and what becomes of the vectors that the model already has."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import IndexerError
from indexer.io.location import MODEL_NAME
from indexer.io.views import read_judging_encoder
from indexer.meaning import ModelId, load_encoder, require_extra, resolve
from indexer.meaning.passages import RULES
from indexer.model.embeddings import VectorSet
from indexer.model.manifest import read_fields
from indexer.model.options import IndexOptions
from indexer.model.packs import Pack, is_sound


class VectorSets(NamedTuple):
    """An encoder that replaces another fills the spare set, so the earlier one is searched until all is encoded."""

    searched: VectorSet | None
    spare: VectorSet | None

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "VectorSets":
        """`fields` are a manifest's."""
        return cls(*(VectorSet(**fields[key]) if fields.get(key) else None for key in ("meaning", "spare_meaning")))

    def fields(self) -> dict[str, Any]:
        searched, spare = (one and one._asdict() for one in self)
        return {"meaning": searched, "spare_meaning": spare}

    def made_by(self, encoder: ModelId) -> VectorSet | None:
        """By its revision alone, as a folder that has moved still holds the same encoder."""
        wanted = encoder.revision, RULES
        return next((one for one in self if one and (ModelId.from_json(one.model).revision, one.rules) == wanted), None)

    def using(self, encoder: ModelId | None, rebuild: bool) -> "VectorSets":
        """Vectors that are turned off are kept for another day, until a rebuild."""
        if encoder is None:
            kept = self.searched or self.spare
            return VectorSets(None, kept._replace(packs=[]) if kept and rebuild else kept)
        earlier = self.made_by(encoder)
        own = VectorSet(encoder.to_json(), RULES, earlier.packs if earlier else [])
        if earlier and earlier is self.searched:
            return VectorSets(own, None if rebuild else self.spare)
        return VectorSets(self.searched, own) if self.searched and self.searched.packs else VectorSets(own, None)


def with_encoder(
    given: IndexOptions, data: Path, database: str | None, report: Callable[[str], None], encodes: bool = True
) -> IndexOptions:
    """The options with `meaning_model` as a ModelId, or as None without meaning. A new encoder is fetched and tried.

    What was said to `index` holds. Until then, a collection that is judged by meaning is indexed by it too.
    """
    if given.meaning is False and given.meaning_model is not None:
        raise IndexerError("--meaning-model names the encoder for --meaning. Leave out --no-meaning.")
    if isinstance(given.meaning_model, ModelId):
        return given
    was_on, earlier = _remembered(data / MODEL_NAME)
    if given.meaning is False:
        if was_on:
            report(
                "Vectors are off. The model keeps them for a later `--meaning`, unless it is built with `--rebuild`."
            )
        return given
    judging = None if was_on else read_judging_encoder(data, database)
    is_asked = bool(given.meaning) or given.meaning_model is not None
    if not (is_asked or was_on or (was_on is None and judging and encodes)):
        if judging and was_on is False:
            report("Vectors stay off, as `index --no-meaning` asked. `index --meaning` turns them on.")
        return given
    if encodes:
        _require_extra(is_asked)
    encoder = earlier or (ModelId.from_json(judging) if judging else None)
    # A name on the hub goes on meaning the same revision. A folder is read again, as its files may have changed.
    if encoder is None or given.meaning_model not in (None, None if encoder.is_folder else encoder.name):
        encoder = resolve(given.meaning_model)
    if encoder != earlier:
        load_encoder(encoder, threads=1).passages(["a trial"])
    return given._replace(meaning=True, meaning_model=encoder)


def sound_sets(root: Path) -> VectorSets:
    """The model's, less any pack that is damaged. They are of use even if the rest of the model is not."""
    sets = _stored(root)[1]
    return VectorSets(*(one and one._replace(packs=[p for p in one.packs if _is_sound(root, p)]) for one in sets))


def _is_sound(root: Path, entry: list[Any]) -> bool:
    try:
        return is_sound(root, Pack(*entry))
    except (FileNotFoundError, TypeError):
        return False


def _stored(root: Path) -> tuple[bool | None, VectorSets]:
    with suppress(IndexerError, KeyError, TypeError, AttributeError):  # There is no model yet, or a damaged one.
        fields = read_fields(root)
        return fields["options"].get("meaning"), VectorSets.of(fields)
    return None, VectorSets(None, None)


def _remembered(root: Path) -> tuple[bool | None, ModelId | None]:
    was_on, sets = _stored(root)
    latest = sets.searched or sets.spare
    return was_on, ModelId.from_json(latest.model) if latest else None


def _require_extra(is_asked: bool) -> None:
    try:
        require_extra()
    except IndexerError as error:
        if is_asked:
            raise
        raise IndexerError(f"This collection is indexed with --meaning, until you give --no-meaning. {error}") from None
