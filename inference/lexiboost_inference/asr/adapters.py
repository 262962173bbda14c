"""Low-rank changes to Whisper's linear layers (LoRA, Hu et al., 2021). They start at zero."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexiboost_inference.asr.network import Whisper

RANK = 16


class Adapted(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.linear, self.active = linear, True
        self.down = nn.Parameter(torch.randn(RANK, linear.in_features) * linear.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        # Casting once and adding in place spare several passes over memory.
        rows = states.flatten(0, -2).to(self.linear.weight.dtype)
        output = F.linear(rows, self.linear.weight).add_(self.linear.bias.to(rows.dtype))
        if self.active:
            output.addmm_(F.linear(rows, self.down), self.up.T.to(rows.dtype))
        return output.view(*states.shape[:-1], -1)


def adapt(whisper: Whisper) -> None:
    """Give adapters to the upper layers of the encoder and to the decoder."""
    for name, linear in list(_adaptable(whisper)):
        whisper.set_submodule(name, Adapted(linear).to(linear.weight.device))


@contextmanager
def switched_off(whisper: Whisper) -> Iterator[None]:
    adapters = [module for module in whisper.modules() if isinstance(module, Adapted)]
    for adapter in adapters:
        adapter.active = False
    try:
        yield
    finally:
        for adapter in adapters:
            adapter.active = True


def merge(whisper: Whisper, adapters: Mapping[str, Tensor], strength: float) -> None:
    """Add the adapters into a plain Whisper's weights, where they cost no time."""
    for name, linear in _adaptable(whisper):
        if f"{name}.up" in adapters:
            change = adapters[f"{name}.up"].float() @ adapters[f"{name}.down"].float()
            linear.weight.data = linear.weight + strength * change.detach().to(linear.weight.device)


def _adaptable(whisper: Whisper) -> Iterator[tuple[str, nn.Linear]]:
    upper = (f"encoder.layers.{at}." for at in range(whisper.encoder.fixed, len(whisper.encoder.layers)))
    places = ("decoder.layers.", *upper)
    for name, module in whisper.named_modules():
        if isinstance(module, nn.Linear) and name.startswith(places) and not name.endswith("k_proj"):
            yield name, module
