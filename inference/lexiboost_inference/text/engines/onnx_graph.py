"""Writes a Llama model as a quantised ONNX graph, one tensor at a time, so the whole model is never in memory."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto
from tqdm import tqdm

from lexiboost_inference.text.engines.onnx_writer import CONTRIB, WEIGHTS, GraphWriter
from lexiboost_inference.text.engines.quantize import quantize

GRAPH = "model.onnx"
MAX_POSITIONS = 4096
BLOCK = 64
EMPHASIS = 0.4
# Narrow models lose much of their skill in 4 bits, and are quick in 8.
MIN_INT4_WIDTH = 1024


def is_convertible(config: Mapping[str, Any]) -> bool:
    extras = ("attention_bias", "mlp_bias", "quantization_config")
    return config["model_type"] == "llama" and config["hidden_act"] == "silu" and not any(map(config.get, extras))


def convert(source: Path, target: Path) -> None:
    with (target / WEIGHTS).open("wb") as weights:
        onnx.save(_Llama(source, GraphWriter(weights)).build(), target / GRAPH)


class _Llama:
    def __init__(self, source: Path, graph: GraphWriter) -> None:
        from lexiboost_inference.text.engines.checkpoint import Checkpoint

        self._graph = graph
        self._checkpoint = Checkpoint(source)
        self._config = self._checkpoint.config
        self._bits = 4 if self._config.hidden_size >= MIN_INT4_WIDTH else 8
        self._tokens = graph.input("tokens", TensorProto.INT64, "rows")
        self._past = graph.input("past", TensorProto.INT64, "past")
        self._bias = graph.input("bias", TensorProto.FLOAT, "rows", "columns")
        self._scored = graph.input("scored", TensorProto.INT64, "scored")
        self._rotation = [graph.reshape(graph.input("positions", TensorProto.INT64, "rows"), 1, -1), *self._angles()]

    def build(self) -> onnx.ModelProto:
        graph, config = self._graph, self._config
        table = graph.weight(self._checkpoint.weight("model.embed_tokens").astype(np.float16))
        state = graph.op("Cast", graph.op("Gather", table, self._tokens), to=TensorProto.FLOAT)
        for layer in tqdm(range(config.num_hidden_layers), "Converting the language model", unit="layer"):
            name = f"model.layers.{layer}"
            if self._bits == 4:
                self._checkpoint.measure_inputs(layer)
            state = graph.op("Add", state, self._attention(self._norm(state, f"{name}.input_layernorm"), layer))
            state = graph.op("Add", state, self._mlp(self._norm(state, f"{name}.post_attention_layernorm"), name))
        hidden = self._norm(state, "model.norm")
        graph.output("hidden", TensorProto.FLOAT, hidden)
        head = "model.embed_tokens" if config.tie_word_embeddings else "lm_head"
        logits = self._linear(graph.op("Gather", hidden, self._scored), head, bits=8)
        graph.output("log_probs", TensorProto.FLOAT, graph.op("LogSoftmax", logits, axis=-1))
        return graph.model()

    def _attention(self, state: str, layer: int) -> str:
        graph, name = self._graph, f"model.layers.{layer}.self_attn"
        heads, shared, size = self._config.num_attention_heads, self._config.num_key_value_heads, self._config.head_dim
        queries = self._rotate(self._linear(state, f"{name}.q_proj"), heads)
        keys = self._with_past(self._rotate(self._linear(state, f"{name}.k_proj"), shared), f"keys{layer}")
        values = self._with_past(self._linear(state, f"{name}.v_proj", bits=8), f"values{layer}")
        queries = graph.op("Transpose", graph.reshape(queries, -1, shared, heads // shared, size), perm=[1, 2, 0, 3])
        scores = graph.op("FusedMatMul", queries, keys, domain=CONTRIB, transB=1, alpha=size**-0.5)
        mixed = graph.op("MatMul", graph.op("Softmax", graph.op("Add", scores, self._bias), axis=-1), values)
        mixed = graph.reshape(graph.op("Transpose", mixed, perm=[2, 0, 1, 3]), -1, heads * size)
        return self._linear(mixed, f"{name}.o_proj")

    def _with_past(self, new: str, name: str) -> str:
        """The batch's keys or values after those of its past slots. The cache is half precision, and only read."""
        graph, shared, size = self._graph, self._config.num_key_value_heads, self._config.head_dim
        cache = graph.input(name, TensorProto.FLOAT16, shared, 1, "slots", size)
        new = graph.op("Transpose", graph.reshape(new, -1, shared, 1, size), perm=[1, 2, 0, 3])
        new = graph.op("Cast", new, to=TensorProto.FLOAT16)
        graph.output(f"new_{name}", TensorProto.FLOAT16, new)
        both = graph.op("Concat", graph.op("Gather", cache, self._past, axis=2), new, axis=2)
        return graph.op("Cast", both, to=TensorProto.FLOAT)

    def _mlp(self, state: str, name: str) -> str:
        gate = self._graph.op("QuickGelu", self._linear(state, f"{name}.mlp.gate_proj"), domain=CONTRIB, alpha=1.0)
        gated = self._graph.op("Mul", gate, self._linear(state, f"{name}.mlp.up_proj"))
        return self._linear(gated, f"{name}.mlp.down_proj")

    def _rotate(self, state: str, heads: int) -> str:
        state = self._graph.reshape(state, 1, -1, heads * self._config.head_dim)
        return self._graph.op("RotaryEmbedding", state, *self._rotation, domain=CONTRIB)

    def _angles(self) -> list[str]:
        rotary = self._checkpoint.rotary
        angles = np.outer(np.arange(MAX_POSITIONS), rotary.inv_freq.numpy())
        return [self._graph.weight((f(angles) * rotary.attention_scaling).astype(np.float32)) for f in (np.cos, np.sin)]

    def _norm(self, state: str, name: str) -> str:
        scale = self._graph.weight(self._checkpoint.weight(name))
        return self._graph.op("SimplifiedLayerNormalization", state, scale, epsilon=self._config.rms_norm_eps, axis=-1)

    def _linear(self, state: str, name: str, bits: int = 0) -> str:
        matrix, bits = self._checkpoint.weight(name), bits or self._bits
        if (sizes := self._checkpoint.input_sizes.get(name)) is not None:
            # Weights that meet large inputs are enlarged and those inputs shrunk, so rounding harms both less.
            emphasis = (np.maximum(sizes / np.median(sizes), 0.1) ** EMPHASIS).astype(np.float32)
            matrix, state = matrix * emphasis, self._graph.op("Mul", state, self._graph.weight(1 / emphasis))
        packed = quantize(matrix, bits, BLOCK)
        weights = [
            self._graph.weight(packed.weights),
            self._graph.weight(packed.scales),
            self._graph.weight(packed.zero_points),
        ]
        shape = {"N": matrix.shape[0], "K": matrix.shape[1], "bits": bits, "block_size": BLOCK}
        # Accuracy level 4 multiplies in int8.
        return self._graph.op("MatMulNBits", state, *weights, domain=CONTRIB, accuracy_level=4, **shape)
