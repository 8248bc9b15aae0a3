"""Each architecture and layout, against the same sums in plain NumPy."""

import numpy as np
import pytest
from scipy.special import erf, softmax

from indexer.meaning import Encoder, load_encoder, resolve
from indexer.meaning.layout import files_in, needed_files
from indexer.meaning.preparing import prepare
from tests.support.encoder import SPECIAL, bert_weights, write_json, write_layout, write_modules

WIDTH, HEADS, LAYERS = 32, 2, 3
VOCABULARY = [*SPECIAL, *"abcdefgh"]
TEXT = "a b c h g a d e f b"
IDS = [2, *map(VOCABULARY.index, TEXT.split()), 3]
SIZES = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS, "intermediate_size": 48}


def filler():
    chance = np.random.default_rng(0)
    return lambda *shape: chance.normal(0, 0.2, shape).astype(np.float32)


def linear(weights, name, x):
    return x @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0)


def norm(weights, name, x):
    standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    return standard * weights[f"{name}.weight"] + weights.get(f"{name}.bias", 0)


def gelu(x):
    return x * (1 + erf(x / 2**0.5)) / 2


def attend(query, key, value, turn=lambda x: x, reach=np.inf):
    query, key, value = (x.reshape(len(x), HEADS, -1).swapaxes(0, 1) for x in (query, key, value))
    scores = turn(query) @ turn(key).swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5
    places = np.arange(scores.shape[1])
    scores[:, abs(places - places[:, None]) > reach] = -np.inf
    return (softmax(scores, axis=-1) @ value).swapaxes(0, 1).reshape(-1, WIDTH)


def bert(kind="bert"):
    fill = filler()
    w = bert_weights(fill(len(VOCABULARY), WIDTH), 20, LAYERS, 48, fill)
    positions = np.arange(len(IDS)) + (0 if kind == "bert" else 2)
    x = w["embeddings.word_embeddings.weight"][IDS] + w["embeddings.position_embeddings.weight"][positions]
    x = norm(w, "embeddings.LayerNorm", x + w["embeddings.token_type_embeddings.weight"][0])
    for at in (f"encoder.layer.{number}" for number in range(LAYERS)):
        seen = attend(*(linear(w, f"{at}.attention.self.{part}", x) for part in ("query", "key", "value")))
        x = norm(w, f"{at}.attention.output.LayerNorm", x + linear(w, f"{at}.attention.output.dense", seen))
        inner = gelu(linear(w, f"{at}.intermediate.dense", x))
        x = norm(w, f"{at}.output.LayerNorm", x + linear(w, f"{at}.output.dense", inner))
    return SIZES | {"model_type": kind, "max_position_embeddings": 20, "layer_norm_eps": 1e-5}, w, x


def rotation(base):
    half = WIDTH // HEADS // 2
    angles = np.tile(np.outer(np.arange(len(IDS)), base ** (-np.arange(half) / half)), 2)
    return lambda x: x * np.cos(angles) + np.concatenate([-x[..., half:], x[..., :half]], -1) * np.sin(angles)


def modern_bert(kind):
    fill = filler()
    w = {"embeddings.tok_embeddings.weight": fill(len(VOCABULARY), WIDTH)}
    w |= {f"{name}.weight": 1 + fill(WIDTH) for name in ("embeddings.norm", "final_norm")}
    x = norm(w, "embeddings.norm", w["embeddings.tok_embeddings.weight"][IDS])
    for number in range(LAYERS):
        at = f"layers.{number}"
        shapes = {"attn.Wqkv": (96, WIDTH), "attn.Wo": (WIDTH, WIDTH), "mlp.Wi": (96, WIDTH), "mlp.Wo": (WIDTH, 48)}
        w |= {f"{at}.{name}.weight": fill(*shape) for name, shape in shapes.items()}
        w |= {f"{at}.{name}_norm.weight": 1 + fill(WIDTH) for name in ("attn", "mlp")}
        parts = np.split(linear(w, f"{at}.attn.Wqkv", norm(w, f"{at}.attn_norm", x) if number else x), 3, axis=1)
        seen = attend(*parts, rotation(10), reach=2) if number else attend(*parts, rotation(1000))
        x = x + linear(w, f"{at}.attn.Wo", seen)
        inner, gate = np.split(linear(w, f"{at}.mlp.Wi", norm(w, f"{at}.mlp_norm", x)), 2, axis=1)
        x = x + linear(w, f"{at}.mlp.Wo", gelu(inner) * gate)
    config = {"model_type": kind, "local_attention": 4, "global_rope_theta": 1000, "local_rope_theta": 10}
    return SIZES | config | {"max_position_embeddings": 20}, w, norm(w, "final_norm", x)


def unit(vector):
    return vector / np.linalg.norm(vector)


def in_float32(folder):
    target = folder.parent / "float32"
    target.mkdir()
    prepare(folder, needed_files(files_in(folder), folder.joinpath), target, quantised=False)
    return Encoder(None, target)


@pytest.mark.parametrize("pooling", ["cls_token", "mean_tokens"])
@pytest.mark.parametrize(("kind", "make"), [("bert", bert), ("xlm-roberta", bert), ("modernbert", modern_bert)])
def test_architectures(kind, make, pooling, tmp_path):
    config, weights, tokens = make(kind)
    folder = write_layout(tmp_path / "model", config, weights, VOCABULARY, pooling)
    expected = unit(tokens[0] if pooling == "cls_token" else tokens.mean(axis=0))
    assert in_float32(folder).passages([TEXT])[0] == pytest.approx(expected, abs=2e-3)
    encoder = load_encoder(resolve(str(folder)))
    alone = encoder.passages([TEXT])[0]
    assert alone @ expected > 0.99
    assert np.array_equal(encoder.passages(["h", TEXT, "a " * 99])[1], alone)


def test_prefixes_pooling_and_dense_come_from_the_models_files(tmp_path):
    from safetensors.numpy import save_file

    config, weights, tokens = bert()
    folder = write_layout(tmp_path / "model", config, {f"bert.{k}": v for k, v in weights.items()}, VOCABULARY)
    write_json(folder / "config_sentence_transformers.json", {"prompts": {"query": "a b ", "document": "a "}})
    write_json(folder / "1_Pooling/config.json", {"pooling_mode": ["max", "mean"], "include_prompt": False})
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": len(IDS)})
    write_json(folder / "2_Dense/config.json", {"activation_function": "torch.nn.modules.activation.Tanh"})
    dense = {"linear.weight": filler()(8, 2 * WIDTH), "linear.bias": filler()(8)}
    save_file(dense, folder / "2_Dense/model.safetensors")
    write_modules(folder, "1_Pooling", "2_Dense", "3_Normalize")
    encoder = in_float32(folder)
    for vectors, pooled in (encoder.queries([TEXT[4:]]), tokens[3:]), (encoder.passages([TEXT[2:] + " a"]), tokens[2:]):
        joined = np.concatenate([pooled.max(axis=0), pooled.mean(axis=0)])
        assert vectors[0] == pytest.approx(unit(np.tanh(linear(dense, "linear", joined))), abs=2e-3)


def test_bfloat16_weights_without_any_modules_are_averaged(tmp_path):
    from ml_dtypes import bfloat16

    config, weights, tokens = bert()
    folder = write_layout(tmp_path, config, {k: v.astype(bfloat16) for k, v in weights.items()}, VOCABULARY)
    (folder / "modules.json").unlink()
    assert load_encoder(resolve(str(folder))).queries([TEXT])[0] @ unit(tokens.mean(axis=0)) > 0.99


@pytest.mark.parametrize(("place", "apart"), [("model.onnx", False), ("onnx/model.onnx", True)])
def test_another_architecture_runs_from_its_onnx_file(place, apart, tmp_path):
    import onnx
    from onnx import helper, numpy_helper

    fill = filler()
    table, matrix = fill(len(VOCABULARY), WIDTH), fill(WIDTH, 16)
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["found"]),
        helper.make_node("MatMul", ["found", "matrix"], ["last_hidden_state"]),
    ]
    inputs = [
        helper.make_tensor_value_info(n, onnx.TensorProto.INT64, ["b", "t"]) for n in ("input_ids", "attention_mask")
    ]
    output = helper.make_tensor_value_info("last_hidden_state", onnx.TensorProto.FLOAT, ["b", "t", 16])
    constants = [numpy_helper.from_array(table, "table"), numpy_helper.from_array(matrix, "matrix")]
    graph = helper.make_graph(nodes, "other", inputs, [output], constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=7)
    write_layout(tmp_path, {"model_type": "other", "max_position_embeddings": 20}, {}, VOCABULARY)
    (tmp_path / "onnx").mkdir()
    onnx.save(model, tmp_path / place, save_as_external_data=apart, location="model.onnx_data")
    vector = load_encoder(resolve(str(tmp_path))).queries([TEXT])[0]
    assert vector @ unit((table[IDS] @ matrix).mean(axis=0)) > 0.999


def test_int8_sums_fit_in_16_bits():
    """A CPU without VNNI adds two products of an unsigned byte and a weight in a signed 16-bit number."""
    from onnx import numpy_helper

    from indexer.meaning.architectures import build

    config, weights, _ = bert()
    constants = map(numpy_helper.to_array, build(config, weights, False, True)[0].graph.initializer)
    assert 2 * 255 * max(int(abs(array).max()) for array in constants if array.dtype == np.int8) < 2**15
