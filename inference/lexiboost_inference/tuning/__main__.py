"""`python -m lexiboost_inference.tuning MODEL`."""

from pathlib import Path
from typing import Annotated

import torch
import typer

from lexiboost_inference.llm.engines.adapter import shipped_file
from lexiboost_inference.tuning.samples import TALKS
from lexiboost_inference.tuning.training import train


def main(
    model: Annotated[str, typer.Argument(help="A chat model of Llama's architecture.")],
    talks: Annotated[Path, typer.Option(exists=True, file_okay=False, help="A folder of sample talks.")] = TALKS,
    epochs: Annotated[float, typer.Option(min=0.01)] = 1,
) -> None:
    """Train a model's adapter, and put it where the worker looks for it."""
    train(model, talks, shipped_file(model), epochs, "cuda" if torch.cuda.is_available() else "cpu")


typer.run(main)
