"""Replays a pass as one CUDA graph, which spares the launch of each of its kernels from Python."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

import torch

log = logging.getLogger(__name__)

Tensors = tuple[torch.Tensor, ...]
Pass = Callable[..., Tensors]


@dataclass(frozen=True, slots=True)
class _Recording:
    graph: torch.cuda.CUDAGraph
    inputs: Tensors
    outputs: Tensors


class CudaGraphs:
    """Records a graph for each shape of inputs. The outputs hold only until the next call."""

    def __init__(self, run: Pass) -> None:
        self._run = run
        self._pool = torch.cuda.graph_pool_handle()
        self._recordings: dict[tuple[torch.Size, ...], _Recording] = {}
        self._recordable = True

    def __call__(self, *inputs: torch.Tensor) -> Tensors:
        shapes = tuple(tensor.shape for tensor in inputs)
        if recording := self._recordings.get(shapes):
            for fixed, tensor in zip(recording.inputs, inputs, strict=True):
                fixed.copy_(tensor)
            recording.graph.replay()
            return recording.outputs
        # This run is also the warm-up that a recording needs.
        outputs = self._run(*inputs)
        if self._recordable:
            self._record(shapes, inputs)
        return outputs

    def _record(self, shapes: tuple[torch.Size, ...], inputs: Tensors) -> None:
        graph = torch.cuda.CUDAGraph()
        try:
            with torch.cuda.graph(graph, pool=self._pool):
                outputs = self._run(*inputs)
        except RuntimeError as error:
            # Memory ran out, or the model's path depends on its data, as a mixture of experts' does.
            log.warning("No more CUDA graphs are recorded: %s", error)
            self._recordable = False
        else:
            self._recordings[shapes] = _Recording(graph, inputs, outputs)
