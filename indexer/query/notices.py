"""What a search says about itself, beside its hits."""

NOTICES = {
    "too_long": "Only the first {words} words and {operators} operators were used.",
    "too_many_terms": "Only the first {terms} terms around AND, OR and NOT were used.",
    "no_date": "{typed} is not a date such as {field}:2024-03-31, so it was read as words.",
    "no_amount": "{typed} is not an amount such as salary:>=8000000 or salary:5jt..8jt, so it was read as words.",
    "assumed_currency": "The amount was taken as {currency}. Name another currency as in salary:>={other}1000.",
    "unknown_currency": "No article pays in {currency}, and amounts are not converted. These are known: {known}.",
    "dangling": "{operator} does not stand between two words, so it was read as a word.",
    "unknown_label": "No article has the {field} {name}. These are known: {known}.",
    "no_labels": "No article has any {field}.",
    "older_model": "This model was built before {field}: could be searched. Run `smartspider index`.",
    "left_out": "{typed} left out {n:,} hit{s}. To search for the text itself, write: {query}",
    "missing": "No article has these words: {words}.",
    "only_loose": "No article matches the query itself. These hits have only a part of it, or a related word.",
    "only_nearest": "No article is clearly near the query in meaning. The hits found by meaning are only the nearest.",
    "no_extra": "Searched by words alone, as the extra `meaning` is not installed. `--meaning` says how to get it.",
    "no_encoder": "Searched by words alone, as the model's encoder is not ready here. `--meaning` gets it or says why.",
    "no_vectors_yet": "{n:,} article{s} can be found only by words until `smartspider index` has made the vectors.",
}
OF_MEANING = ("no_extra", "no_encoder", "no_vectors_yet")


class Notice(str):
    """An English sentence. Its code and values let a page say it in another language."""

    code: str
    values: dict[str, str | int]


def notice(code: str, **values: str | int) -> Notice:
    said = Notice(NOTICES[code].format(s="s" * (values.get("n") != 1), **values))
    said.code, said.values = code, values
    return said
