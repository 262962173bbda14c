"""A LoRA adapter (Hu et al., 2021) that acts only on chosen tokens, so that other tasks get the model as it was."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load

from lexiboost_inference.llm.engines.base import Floats


@dataclass(frozen=True, slots=True)
class Adapter:
    layers: Mapping[str, tuple[Floats, Floats]] = field(default_factory=dict)
    """For a linear layer's name, the matrices by which its input is taken down to the rank, and up to its output."""
    version: str = ""

    @classmethod
    def load(cls, file: Path) -> Self:
        data = file.read_bytes()
        stored = {name: np.asarray(matrix.T, np.float32) for name, matrix in load(data).items()}
        names = [name.removesuffix(".down") for name in stored if name.endswith(".down")]
        layers = {name: (stored[f"{name}.down"], stored[f"{name}.up"]) for name in names}
        return cls(layers, hashlib.sha256(data).hexdigest()[:8])


NO_ADAPTER = Adapter()


def shipped_file(model: str) -> Path:
    return Path(__file__).parent / "adapters" / f"{Path(model).name}.safetensors"


def shipped_adapter(model: str) -> Adapter:
    file = shipped_file(model)
    return Adapter.load(file) if file.exists() else NO_ADAPTER
