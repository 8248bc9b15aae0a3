"""The options of a search: which are allowed, and what those that are left out stand for."""

from indexer.model.options import MOST_FEEDBACK, RANKINGS, SORTS


def switches(
    ranking: str, thesaurus: bool | None, feedback: bool | None, pagerank: bool | None
) -> tuple[bool, bool, bool]:
    def is_on(switch: bool | None) -> bool:
        return ranking == "best" if switch is None else switch

    return is_on(thesaurus), is_on(feedback), is_on(pagerank)


def check(ranking: str, sort: str, sklearn: bool, least_place: int, feedback_sizes: tuple[int, ...]) -> None:
    if ranking not in RANKINGS:
        raise ValueError(f"ranking must be one of {', '.join(RANKINGS)}, not {ranking!r}")
    if sort not in SORTS:
        raise ValueError(f"sort must be one of {', '.join(SORTS)}, not {sort!r}")
    if sklearn and ranking == "bm25":
        raise ValueError("sklearn gives the cosine ranking, not bm25")
    if least_place < 0:
        raise ValueError("limit and offset must not be negative")
    if not all(1 <= size <= MOST_FEEDBACK for size in feedback_sizes):
        raise ValueError(f"feedback takes from 1 to {MOST_FEEDBACK} documents and terms")


def check_meaning(ranking: str, meaning: bool | None) -> None:
    if meaning and ranking != "best":
        raise ValueError(f"meaning is a part of the ranking best, not of {ranking}")
