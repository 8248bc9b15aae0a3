"""Downloads the default model, so `make test` leaves it out. `.ci/run` names this file."""

from indexer.meaning import load_encoder, resolve

PAIRS = {
    "Di mana sungai meluap setelah hujan deras?": "The river flooded three villages after a night of heavy rain.",
    "Mengapa harga beras naik?": "Rice became dearer this month because the harvest was poor.",
    "Bagaimana cara membuat cadangan basis data?": "To back up a database, dump it to a file every night.",
    "Siapa kiper yang menepis penalti?": "The goalkeeper saved a penalty in the last minute of the match.",
}


def test_each_indonesian_question_finds_its_english_answer():
    encoder = load_encoder(resolve(None))
    closeness = encoder.queries(list(PAIRS)) @ encoder.passages(list(PAIRS.values())).T
    assert closeness.argmax(axis=1).tolist() == [0, 1, 2, 3]
