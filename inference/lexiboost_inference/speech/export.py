"""Exporting the graphs for ONNX Runtime, with 8-bit weights."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexiboost_inference.speech.graphs import Listen, Step
from lexiboost_inference.speech.network import HEAD_WIDTH
from lexiboost_inference.speech.window import SPARSE, window_for

BLOCK = 128


def export(listen: Listen, step: Step, folder: Path) -> None:
    _quantise(listen.whisper)
    if step.decoder.embed_tokens:
        step.decoder.embed_tokens.half()
    window = [torch.from_numpy(part) for part in window_for([np.zeros(1600, np.float32)], SPARSE)]
    heads, parts = step.decoder.width // HEAD_WIDTH, 2 * len(step.decoder.layers)
    cache = [torch.zeros(1, heads, length, HEAD_WIDTH) for length in [len(window[1])] * parts + [3] * parts]
    text = [torch.arange(2), torch.arange(2), torch.zeros(2, step.decoder.width), torch.zeros(2, 5)]
    _export(listen, window, [[1], [0], [0]], folder / "listen.onnx")
    _export(step, [*text, window[2], *cache], [[0], [0], [0], [0, 1], [0], *[[2]] * len(cache)], folder / "step.onnx")


def _export(graph: nn.Module, example: list[Tensor], free_axes: list[list[int]], path: Path) -> None:
    names = [f"input{at}" for at in range(len(example))]
    # The tracing exporter is deprecated, but the newer one needs more packages.
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            graph.eval(),
            tuple(example),
            str(path),
            input_names=names,
            dynamic_axes=dict(zip(names, free_axes, strict=True)),
            opset_version=20,
            dynamo=False,
        )


def _quantise(module: nn.Module) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, _QuantisedLinear(child))
        else:
            _quantise(child)


class _QuantisedLinear(nn.Module):
    """Weights and inputs get a scale for each block of values, because Whisper's have a few that are very large."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        blocks = linear.weight.detach().unflatten(1, (-1, BLOCK))
        self.scales = nn.Buffer(blocks.abs().amax(2).clamp(min=1e-12) / 127)
        self.blocks = nn.Buffer(((blocks / self.scales[..., None]).round_() + 128).to(torch.uint8))
        self.bias: Tensor | None = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        product: Tensor = _MatMulNBits.apply(states, self.blocks, self.scales)
        return product if self.bias is None else product + self.bias


class _MatMulNBits(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, states: Tensor, blocks: Tensor, scales: Tensor) -> Tensor:
        # Tracing needs only the shape.
        return states.new_zeros(*states.shape[:-1], len(blocks))

    @staticmethod
    def symbolic(graph: Any, states: Any, blocks: Any, scales: Any) -> Any:
        outputs, count, _ = blocks.type().sizes()
        sizes = {"K_i": count * BLOCK, "N_i": outputs, "bits_i": 8, "block_size_i": BLOCK}
        product = graph.op("com.microsoft::MatMulNBits", states, blocks, scales, accuracy_level_i=4, **sizes)
        return product.setType(states.type().with_sizes([1, None, outputs]))
