"""Low-rank changes to Whisper's linear layers (LoRA, Hu et al., 2021). They start at zero."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexiboost_inference.speech.network import Whisper

RANK = 16


class Adapted(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.linear = linear
        self.down = nn.Parameter(torch.randn(RANK, linear.in_features) * linear.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        output: Tensor = self.linear(states)
        # One fused product and sum spares a pass over the output.
        narrow = F.linear(states, self.down).flatten(0, -2)
        return torch.addmm(output.flatten(0, -2), narrow, self.up.T).view_as(output)


def adapt(whisper: Whisper) -> None:
    """Give adapters to the upper half of the encoder and to the decoder."""
    for name, linear in list(_adaptable(whisper)):
        whisper.set_submodule(name, Adapted(linear).to(linear.weight.device))


def merge(whisper: Whisper, adapters: dict[str, Tensor], strength: float) -> None:
    """Add the adapters into a plain Whisper's weights, where they cost no time."""
    for name, linear in _adaptable(whisper):
        if f"{name}.up" in adapters:
            change = adapters[f"{name}.up"].float() @ adapters[f"{name}.down"].float()
            linear.weight.data = linear.weight + strength * change.to(linear.weight.device)


def _adaptable(whisper: Whisper) -> Iterator[tuple[str, nn.Linear]]:
    upper = (f"encoder.layers.{at}." for at in range(whisper.encoder.middle, len(whisper.encoder.layers)))
    places = ("decoder.layers.", *upper)
    for name, module in whisper.named_modules():
        if isinstance(module, nn.Linear) and name.startswith(places) and not name.endswith("k_proj"):
            yield name, module
