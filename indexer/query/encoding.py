"""Turns a query into a vector, with the encoder that made the model's own."""

from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import IndexerError, NoMeaningError
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.notices import Notice, notice
from indexer.query.parsing import Query

if TYPE_CHECKING:
    from indexer.meaning import Encoder


class Encoded(NamedTuple):
    vector: Array
    token_length: float  # the mean bytes of the encoder's tokens in the query's words


class Meaning(NamedTuple):
    """Whether a search goes by meaning too, and what it should say about that."""

    is_on: bool = False
    notices: tuple[Notice, ...] = ()
    encoder: "Encoder | None" = None

    def encode(self, query: Query) -> Encoded | None:
        """Of the words as they were typed, without operators or what those exclude."""
        if self.encoder is None or not query.tokens:
            return None
        (tokens,) = self.encoder.count_tokens([" ".join(query.tokens)])
        length = len("".join(query.tokens).encode(errors="replace")) / max(tokens, 1)
        return Encoded(self.encoder.queries([" ".join(query.typed)])[0], length)


def meaning_for(model: Model, wanted: bool | None, *, encodes: bool = True) -> Meaning:
    """With `wanted` at None, meaning is used if it can be. A search never waits for the network."""
    if wanted is False or (wanted is None and model.meaning is None):
        return Meaning()
    from indexer.meaning import has_extra, load_encoder, require_extra

    try:
        if model.meaning is None or not encodes:
            require_extra()
        if model.meaning is None:
            raise IndexerError("The model has no vectors to search by meaning. Run `smartspider index --meaning`.")
        encoder = load_encoder(model.meaning.model, download=False) if encodes else None
    except IndexerError as error:
        if wanted:
            raise NoMeaningError(str(error)) from error
        return Meaning(notices=(notice("no_encoder" if has_extra() else "no_extra"),))
    waiting = model.size - model.meaning.covered
    return Meaning(True, (notice("no_vectors_yet", n=waiting),) if waiting else (), encoder)
