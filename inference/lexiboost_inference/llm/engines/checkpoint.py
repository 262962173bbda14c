"""Reads a checkpoint of Llama's architecture a tensor at a time."""

from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from transformers import AutoConfig
from transformers.models.llama.modeling_llama import LlamaRotaryEmbedding

from lexiboost_inference.llm.engines.base import Floats
from lexiboost_inference.models import weight_files


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.config: Any = AutoConfig.from_pretrained(folder)
        config = self.config
        self.head_size: int = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        self.rotary: Any = LlamaRotaryEmbedding(self.config)
        self._files = {name: file for file in weight_files(folder) for name in safe_open(file, "pt").keys()}  # noqa: SIM118

    def is_rotary(self, layer: int) -> bool:
        """SmolLM3 gives some layers no positions. Despite its name, its list holds 1 for a layer that has them."""
        return bool(self.config.no_rope_layers[layer]) if hasattr(self.config, "no_rope_layers") else True

    def weight(self, name: str) -> Floats:
        # Opened anew each time, because the mapped pages count as this process's memory until it is closed.
        with safe_open(self._files[f"{name}.weight"], "pt") as file:
            return np.asarray(file.get_tensor(f"{name}.weight").float().numpy())
