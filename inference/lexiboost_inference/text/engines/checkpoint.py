"""Reads a Llama checkpoint a tensor at a time, and measures what its layers are fed."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from transformers import AutoTokenizer, LlamaConfig
from transformers.models.llama.modeling_llama import LlamaDecoderLayer, LlamaRotaryEmbedding

from lexiboost_inference.text.engines.base import Floats

SAMPLE_QUESTION = "Hi! I has been learning for 2 years. Can you write me a little story, and say what harvest means?"
SAMPLE_ANSWER = (
    "Of course! Anna's old car would not start on Monday, so she took the bus to the hospital, where she works as a "
    "nurse. It was raining hard and everyone looked tired. A small boy offered her his seat, and she thanked him with "
    "a smile. That evening her friends cooked soup, talked about money and music, and laughed until midnight. A "
    "harvest is the time when farmers bring in the food that they have grown. If you practise a little every day, you "
    "will soon understand more than you think. Why did you choose this language? What would you like to try next? "
    "Mañana vamos al mercado. Je ne sais pas où il est. Das Wetter ist heute schön."
)


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.config: Any = LlamaConfig.from_pretrained(folder, attn_implementation="sdpa")
        self.rotary: Any = LlamaRotaryEmbedding(self.config)
        self.input_sizes: dict[str, Floats] = {}
        """For each linear layer measured so far, the root mean square of each of its inputs on a sample text."""
        self._files = {name: file for file in folder.glob("*.safetensors") for name in safe_open(file, "pt").keys()}  # noqa: SIM118
        tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        chat = [{"role": "user", "content": SAMPLE_QUESTION}, {"role": "assistant", "content": SAMPLE_ANSWER}]
        tokens = tokenizer.apply_chat_template(chat, return_dict=False)
        self._state = torch.from_numpy(self.weight("model.embed_tokens")[tokens])[None]

    def weight(self, name: str) -> Floats:
        # Opened anew each time, because the mapped pages count as this process's memory until it is closed.
        with safe_open(self._files[f"{name}.weight"], "pt") as file:
            return np.asarray(file.get_tensor(f"{name}.weight").float().numpy())

    @torch.inference_mode()
    def measure_inputs(self, index: int) -> None:
        """Pass the sample through one layer. Call it for each layer in turn."""
        with torch.device("meta"):
            layer = LlamaDecoderLayer(self.config, index).eval()
        for name, module in layer.named_modules(prefix=f"model.layers.{index}"):
            if hasattr(module, "weight"):
                module.weight = torch.nn.Parameter(torch.from_numpy(self.weight(name)))
            if isinstance(module, torch.nn.Linear):
                module.register_forward_pre_hook(partial(self._record, name))
        positions = torch.arange(self._state.shape[1])[None]
        self._state = layer(self._state, position_embeddings=self.rotary(self._state, positions))

    def _record(self, name: str, _: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        # The first token draws huge activations that say nothing about the others.
        self.input_sizes[name] = inputs[0][0, 1:].square().mean(0).sqrt().numpy() + 1e-8
