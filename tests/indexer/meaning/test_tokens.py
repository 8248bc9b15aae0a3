import itertools
import random

import pytest

from indexer.meaning.tokens import Tokens, write_tokens
from tests.support.encoder import write_json

PIECES = ["".join(letters) for size in (1, 2, 3) for letters in itertools.product("abc▁", repeat=size)]
MODELS = {
    "Unigram": {"unk_id": 0, "vocab": [["<unk>", 0], *([piece, -2 - n * 7 % 11] for n, piece in enumerate(PIECES))]},
    "BPE": {
        "unk_token": "<unk>",
        "vocab": {piece: number for number, piece in enumerate(["<unk>", *PIECES])},
        "merges": random.Random(0).sample([[piece[:1], piece[1:]] for piece in PIECES[4:]], 60),
    },
}


@pytest.mark.parametrize("kind", MODELS)
def test_a_first_text_is_split_the_same_without_compiling_the_whole_vocabulary(kind, tmp_path):
    from tokenizers import Tokenizer

    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    description = {
        "version": "1.0",
        "added_tokens": [{"id": len(PIECES) + 1, "content": "<mask>", "special": True} | flags],
        "normalizer": {"type": "NFKC"},
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "model": {"type": kind} | MODELS[kind],
    }
    write_json(tmp_path / "source.json", description)
    write_tokens(tmp_path / "source.json", tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    whole, chance = Tokenizer.from_file(tmp_path / "source.json").compile(), random.Random(1)
    for size in range(40):
        text = "".join(chance.choices([*"aabbcc  ａ東", "<mask>"], k=size))
        assert Tokens(tmp_path).ids(text) == whole.encode(text).ids
