"""The training loop, which shows its progress and resumes where it stopped."""

import math
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

# The most work that a stopped run loses.
CHECKPOINT_SECONDS = 60
# The share of the steps over which the rate rises, while Adam's estimates are still poor.
WARM_UP = 0.06


def fit(
    title: str,
    parameters: dict[str, nn.Parameter],
    loss_of: Callable[[int], Tensor],
    batches: int,
    epochs: float,
    rate: float,
    checkpoint: Path,
) -> None:
    """Minimise `loss_of(batch)`. A run that was stopped and resumed ends with the same weights as one that was not."""
    order = [
        batch for epoch in range(math.ceil(epochs)) for batch in random.Random(epoch).sample(range(batches), batches)
    ]
    order = order[: math.ceil(epochs * batches)]
    optimiser = torch.optim.AdamW(parameters.values(), rate, (0.9, 0.98), fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, state = torch.load(checkpoint, "cpu")
        optimiser.load_state_dict(state)
        for name, parameter in parameters.items():
            parameter.data.copy_(weights[name])
    saved_at, mean_loss = time.monotonic(), 0.0
    progress = tqdm(range(done, len(order)), title, len(order), initial=done, unit="batch")
    for step in progress:
        torch.manual_seed(step)
        share = (step + 0.5) / len(order)
        optimiser.param_groups[0]["lr"] = rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
        loss = loss_of(order[step])
        loss.backward()
        nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        mean_loss += (loss.item() - mean_loss) / min(step - done + 1, 40)
        progress.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
        if step + 1 == len(order) or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            save((step + 1, parameters, optimiser.state_dict()), checkpoint)
            saved_at = time.monotonic()


def save(value: Any, path: Path) -> None:
    """The file gets its name only when it is whole."""
    unfinished = path.with_suffix(".unfinished")
    torch.save(value, unfinished)
    unfinished.replace(path)


def is_quick_in_bfloat16(device: str) -> bool:
    return torch.cpu._is_avx512_bf16_supported() if device == "cpu" else torch.cuda.is_bf16_supported(False)
