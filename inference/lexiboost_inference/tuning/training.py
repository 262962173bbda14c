"""Fits the adapter to the sample talks, a talk a step."""

from copy import deepcopy
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save
from torch import Tensor, nn
from transformers import AutoModelForCausalLM

from lexiboost_inference.fitting import STORED_NAMES, fit, is_quick_in_bfloat16
from lexiboost_inference.llm.engines.torch_engine import cache_argument
from lexiboost_inference.llm.tokenizer import ChatTokenizer
from lexiboost_inference.models import model_folder
from lexiboost_inference.tasks.talk_prompt import tuned_start
from lexiboost_inference.tuning.samples import samples

RANK = 16
"""At this rank the file is small enough to ship in the package."""
ADAPTED_SHARE = 0.6
"""Of the layers, from the top. Those below need no backward pass."""
ADAPTED_PARTS = ("self_attn.o_proj", "mlp.down_proj")
"""A layer's two outputs. No other matrix shares their inputs, so the engines can add to each by itself."""
RATE = 1.5e-3
STRENGTH = 0.65
"""The share of what was learnt that is kept. With all of it, the model turns bland and forgets what it knew."""


def train(name: str, talks: Path, file: Path, epochs: float, device: str) -> None:
    """A run that was stopped goes on from the checkpoint beside `file`."""
    tokenizer = ChatTokenizer(name)
    examples, start = list(samples(tokenizer, talks)), tuned_start(tokenizer)
    dtype = torch.bfloat16 if is_quick_in_bfloat16(device) else torch.float32
    model: Any = AutoModelForCausalLM.from_pretrained(model_folder(name), dtype=dtype)
    model.to(device).requires_grad_(False)
    # The worker reads this start without the adapter too.
    cache = cache_argument(model)
    past = getattr(model.model(torch.tensor([start], device=device), use_cache=True), cache)
    parameters = _add_adapter(model)
    usual_length = mean(len(example.written) for example in examples)

    def loss_of(index: int) -> Tensor:
        tokens = torch.tensor(examples[index].tokens[len(start) :], device=device)
        written = torch.tensor(examples[index].written, device=device) - len(start)
        with torch.autocast(device, torch.bfloat16, dtype == torch.bfloat16):
            states = model.model(tokens[None, :-1], **{cache: deepcopy(past)}).last_hidden_state[0]
            logits = model.lm_head(states[written - 1])
        return nn.functional.cross_entropy(logits.float(), tokens[written], reduction="sum") / usual_length

    checkpoint = file.with_suffix(".checkpoint")
    fit("Training the tutor", parameters, loss_of, len(examples), epochs, RATE, checkpoint)
    weights = {name: weight.detach() * (STRENGTH if name.endswith(".up") else 1) for name, weight in parameters.items()}
    file.write_bytes(save({name: weight.half().cpu() for name, weight in weights.items()}))
    checkpoint.unlink()


def _add_adapter(model: Any) -> dict[str, nn.Parameter]:
    depth = model.config.num_hidden_layers
    layers = range(depth - round(ADAPTED_SHARE * depth), depth)
    targets = [f"model.layers.{layer}.{part}" for layer in layers for part in ADAPTED_PARTS]
    torch.manual_seed(0)
    inject_adapter_in_model(LoraConfig(r=RANK, lora_alpha=RANK, target_modules=targets), model)
    parameters = {
        name + stored: model.get_parameter(name + suffix) for name in targets for suffix, stored in STORED_NAMES.items()
    }
    for parameter in parameters.values():
        # Small steps are lost in half precision.
        parameter.data = parameter.data.float()
    return parameters
