"""A tiny sentence encoder in the layout of sentence-transformers, for which translations mean the same."""

import json
import string

import numpy as np

# Model-written. The words of one group share a direction; add groups freely.
TRANSLATIONS = """
banjir flood floods flooded flooding, beras rice, harga price prices, kiper goalkeeper, sungai river rivers,
hujan rain rains, deras heavy, rumah house houses home homes, air water, pengungsi evacuees refugees, meluap overflowed,
terendam submerged, longsor landslide, gempa earthquake, gunung mountain, laut sea, kota city, desa village,
pasar market markets, naik rise rose, turun fall fell, petani farmer farmers, panen harvest, bola ball football,
gol goal goals, pertandingan match, pemain player players, pelatih coach, sekolah school, guru teacher,
dokter doctor, obat medicine, vaksin vaccine, burung bird birds, kucing cat cats, kopi coffee, kereta train,
jalan road roads, jembatan bridge, listrik electricity, uang money, pajak tax, pemilu election, cadangan backup,
sandi password, jaringan network, musik music, buku book books, hutan forest, kebakaran fire
"""
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
WIDTH = 256


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def write_layout(folder, config, weights, vocabulary, pooling="mean_tokens"):
    from safetensors.numpy import save_file

    write_json(folder / "config.json", config)
    save_file({name: np.ascontiguousarray(value) for name, value in weights.items()}, folder / "model.safetensors")
    write_json(folder / "tokenizer.json", _tokenizer(vocabulary))
    write_json(folder / "1_Pooling/config.json", {f"pooling_mode_{pooling}": True})
    write_modules(folder, "1_Pooling", "2_Normalize")
    return folder


def write_modules(folder, *paths):
    modules = [("", "Transformer"), *((path, path.partition("_")[2]) for path in paths)]
    write_json(
        folder / "modules.json",
        [{"path": path, "type": f"sentence_transformers.models.{kind}"} for path, kind in modules],
    )


def bert_weights(words, positions, layers, inner, fill):
    """`fill(*shape)` makes each matrix and bias."""
    width = words.shape[1]
    weights = {
        "embeddings.word_embeddings.weight": words,
        "embeddings.position_embeddings.weight": fill(positions, width),
        "embeddings.token_type_embeddings.weight": fill(2, width),
    }
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{number}" for number in range(layers)):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        shapes = {
            f"attention.{name}": (width, width) for name in ("self.query", "self.key", "self.value", "output.dense")
        }
        for name, shape in (shapes | {"intermediate.dense": (inner, width), "output.dense": (width, inner)}).items():
            weights |= {f"{layer}.{name}.weight": fill(*shape), f"{layer}.{name}.bias": fill(shape[0])}
    for name in norms:
        weights |= {f"{name}.weight": 1 + fill(width), f"{name}.bias": fill(width)}
    return {name: value.astype(np.float32) for name, value in weights.items()}


def build_tiny_encoder(folder, seed=0):
    """A text's vector is the sum of its words' directions. Another seed makes another model.

    A word outside the list is spelled in pieces of up to three letters, of which only the first has a direction:
    so such words are unrelated unless they begin alike. Punctuation has none.
    """
    groups = [group.split() for group in TRANSLATIONS.split(",")]
    letters = string.ascii_lowercase
    starts = [*letters, *string.digits, *(a + b + c for a in letters for b in letters for c in ["", *letters])]
    listed = {word for group in groups for word in group}
    groups += [[start] for start in starts if start not in listed]
    silent = [*SPECIAL, *(f"##{piece}" for piece in starts)]
    directions = np.random.default_rng(seed).normal(size=(len(groups), WIDTH))
    words = np.vstack([np.zeros((len(silent), WIDTH)), np.repeat(directions, list(map(len, groups)), axis=0)])
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 1, "max_position_embeddings": 512}
    weights = bert_weights(words, 512, layers=1, inner=32, fill=lambda *shape: np.zeros(shape))
    return write_layout(folder, config, weights, [*silent, *(word for group in groups for word in group)])


def _tokenizer(vocabulary):
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": None,
            "lowercase": True,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: number for number, token in enumerate(vocabulary)},
        },
    }
