"""Sentence embeddings from a small multilingual BERT, on ONNX Runtime."""

import json
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from lexiboost_inference.llm.engines.base import Floats
from lexiboost_inference.llm.engines.onnx_writer import CONTRIB, WEIGHTS, GraphWriter

GRAPH = "encoder.onnx"
PIECES = "sentencepiece.bpe.model"
MAX_TOKENS = 126
"""The model was trained on 128, with the two that mark the start and the end."""
# The model's vocabulary is SentencePiece's, shifted by one to make room for a padding token.
START_TOKEN = 0
END_TOKEN = 2
UNKNOWN_TOKEN = 3


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        """`folder` is one that `convert` has filled."""
        options = onnxruntime.SessionOptions()
        # A sentence takes milliseconds, and more threads would only compete with the text model's.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        # transformers' tokenizer gives the same tokens, at many times the memory and the time to load.
        self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES))

    def encode(self, texts: Iterable[str]) -> Floats:
        """A row for each text: the mean of its tokens' last states."""
        states = (self._session.run(None, {"tokens": self._tokens(text)})[0] for text in texts)
        return np.stack([state[0].mean(axis=0) for state in states])

    def directions(self, texts: Iterable[str]) -> Floats:
        """The embeddings at length 1, so that the product of two is their cosine."""
        embeddings = self.encode(texts)
        embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
        return embeddings

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        """For each of the others, a cosine: near 1 if it means the same as the text, and near 0 if it is unrelated."""
        directions = self.directions([text, *others])
        return list((directions[1:] @ directions[0]).tolist())

    def _tokens(self, text: str) -> list[int]:
        pieces = self._pieces.encode(text.encode(errors="replace"))[:MAX_TOKENS]
        return [START_TOKEN, *(piece + 1 if piece else UNKNOWN_TOKEN for piece in pieces), END_TOKEN]


def convert(source: Path, target: Path) -> None:
    shutil.copyfile(source / PIECES, target / PIECES)
    with (target / WEIGHTS).open("wb") as weights:
        onnx.save(_Bert(source, GraphWriter(weights)).build(), target / GRAPH)


class _Bert:
    def __init__(self, source: Path, graph: GraphWriter) -> None:
        self._graph = graph
        self._config = json.loads((source / "config.json").read_bytes())
        self._tensors = load_file(source / "model.safetensors")

    def build(self) -> onnx.ModelProto:
        graph = self._graph
        state = self._embeddings(graph.input("tokens", TensorProto.INT64, "tokens"))
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            state = self._residual(state, self._attention(state, layer), f"{layer}.attention.output")
            inner = graph.op("Gelu", self._linear(state, f"{layer}.intermediate.dense"))
            state = self._residual(state, inner, f"{layer}.output")
        graph.output("states", TensorProto.FLOAT, state)
        return graph.model()

    def _embeddings(self, tokens: str) -> str:
        graph, tensors = self._graph, self._tensors
        table = graph.weight(tensors["embeddings.word_embeddings.weight"].astype(np.float16))
        words = graph.op("Cast", graph.op("Gather", table, tokens), to=TensorProto.FLOAT)
        places = (
            tensors["embeddings.position_embeddings.weight"] + tensors["embeddings.token_type_embeddings.weight"][0]
        )
        used = graph.op("Slice", graph.weight(places), graph.constant(np.array([0])), graph.op("Shape", tokens))
        state = self._norm(graph.op("Add", words, used), "embeddings")
        return graph.reshape(state, 1, -1, self._config["hidden_size"])

    def _attention(self, state: str, layer: str) -> str:
        parts = (self._linear(state, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        return self._graph.op(
            "MultiHeadAttention", *parts, domain=CONTRIB, num_heads=self._config["num_attention_heads"]
        )

    def _residual(self, state: str, inner: str, block: str) -> str:
        return self._norm(self._graph.op("Add", state, self._linear(inner, f"{block}.dense")), block)

    def _linear(self, state: str, name: str) -> str:
        product = self._graph.op("MatMul", state, self._graph.weight(self._tensors[f"{name}.weight"].T))
        return self._graph.op("Add", product, self._graph.constant(self._tensors[f"{name}.bias"]))

    def _norm(self, state: str, block: str) -> str:
        terms = (self._graph.constant(self._tensors[f"{block}.LayerNorm.{term}"]) for term in ("weight", "bias"))
        return self._graph.op("LayerNormalization", state, *terms, epsilon=self._config["layer_norm_eps"])
