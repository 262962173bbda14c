"""Sentences' worth of work a second on a GPU, with random weights, so nothing is downloaded.

Random weights write no sentences, so each side does a typical sentence's work: the search extends three beams for
14 steps after a shared prompt, and `transformers.generate` samples 25 tokens. The search's own Python is left out.
"""

import argparse
import time
from functools import partial
from typing import Any

import torch
from transformers import AutoModelForCausalLM, LlamaConfig

from benchmarks.text.harness import print_table
from lexiboost_inference.text.batching import Batcher
from lexiboost_inference.text.beam import CANDIDATES
from lexiboost_inference.text.engines.base import Query
from lexiboost_inference.text.engines.torch_engine import engine_for
from lexiboost_inference.text.scheduler import Scheduler, Search

Shape = partial(LlamaConfig, hidden_size=4096, num_hidden_layers=32, num_attention_heads=32)
SHAPES = {
    "llama-2-7b": partial(Shape, intermediate_size=11008, vocab_size=32000),
    "llama-3.1-8b": partial(Shape, intermediate_size=14336, vocab_size=128256, num_key_value_heads=8),
    "tiny": partial(Shape, hidden_size=128, num_hidden_layers=2, intermediate_size=256, vocab_size=4000),
}
LESSON, BEAMS, STEPS = tuple(range(200)), 3, 14
PEER_PROMPT, PEER_TOKENS = 60, 25


def typical_search(word: int) -> Search[None]:
    for step in range(STEPS):
        yield [Query((*LESSON, word, *[beam] * step), CANDIDATES) for beam in range(BEAMS)]


def ours(scheduler: Scheduler, learners: int, round_number: int) -> float:
    start, first = time.perf_counter(), 1000 + round_number * learners
    for future in [scheduler.submit(typical_search(first + learner)) for learner in range(learners)]:
        future.result()
    return learners / (time.perf_counter() - start)


def peer(model: Any) -> float:
    start, prompt = time.perf_counter(), torch.arange(PEER_PROMPT, device=model.device)[None]
    lengths = {"min_new_tokens": PEER_TOKENS, "max_new_tokens": PEER_TOKENS}
    model.generate(prompt, attention_mask=torch.ones_like(prompt), do_sample=True, pad_token_id=0, **lengths).cpu()
    return 1 / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=["llama-2-7b", "llama-3.1-8b"], help=", ".join(SHAPES))
    parser.add_argument("--learners", type=int, default=32)
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    rows = []
    for name in arguments.shapes:
        with torch.device(arguments.device):
            model = AutoModelForCausalLM.from_config(SHAPES[name](), dtype=torch.bfloat16)
        scheduler = Scheduler(Batcher(engine_for(model)))
        # The first rounds record the CUDA graphs.
        rate = max(ours(scheduler, arguments.learners, number) for number in range(4))
        peer_rate = max(peer(model) for _ in range(3))
        rows.append(
            {
                "Shape": name,
                "Ours, a second": f"{rate:.1f}",
                "Peer": f"{peer_rate:.2f}",
                "Ratio": f"{rate / peer_rate:.1f}",
            }
        )
        scheduler.close()
        del model, scheduler
        torch.cuda.empty_cache()
    print_table(rows)


if __name__ == "__main__":
    main()
