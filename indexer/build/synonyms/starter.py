"""The model-written list of everyday Indonesian synonyms."""

from importlib.resources import files

from indexer.build.synonyms.formats import Rule, read_synonyms

_NAME = "starter_id.txt"


def starter_rules() -> list[Rule]:
    return read_synonyms(files("indexer.build.synonyms").joinpath(_NAME).read_bytes(), _NAME)
