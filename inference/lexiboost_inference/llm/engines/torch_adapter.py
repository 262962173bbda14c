"""Adds an adapter to a transformers model, for those rows of a pass that ask for it."""

from functools import partial

import torch
from torch import Tensor, nn

from lexiboost_inference.llm.engines.adapter import Adapter


class AdapterHooks:
    def __init__(self, model: nn.Module, adapter: Adapter) -> None:
        self.rows: Tensor | None = None
        """For each row of the pass under way, whether it is adapted."""
        for name, matrices in adapter.layers.items():
            layer = model.get_submodule(name)
            down, up = (torch.as_tensor(matrix).to(layer.get_parameter("weight")) for matrix in matrices)
            layer.register_forward_hook(partial(self._add, down, up))

    def _add(self, down: Tensor, up: Tensor, _layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output if self.rows is None else output + (inputs[0] @ down * self.rows[:, None]) @ up
