"""Sentences' and clips' worth of work a second on a GPU, with random weights, so nothing is downloaded.

Random weights write no sentences, so each side does a typical sentence's work: the search extends three beams for
14 steps after a shared prompt, and `transformers.generate` samples 25 tokens. The search's own Python is left out.
A clip is 10 seconds long, and takes 25 steps of two beams.
"""

import argparse
import gc
import time
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM, LlamaConfig

from benchmarks.text.harness import Row, print_table
from lexiboost_inference.asr import network
from lexiboost_inference.asr.audio import RATE
from lexiboost_inference.asr.engine import Decoding, WhisperEngine, torch_graph
from lexiboost_inference.asr.graphs import DecoderGraph, EncoderGraph
from lexiboost_inference.asr.window import SPARSE
from lexiboost_inference.llm.batcher import Batcher
from lexiboost_inference.llm.beam import CANDIDATES
from lexiboost_inference.llm.engines.base import Query
from lexiboost_inference.llm.engines.torch_engine import engine_for
from lexiboost_inference.llm.scheduler import Scheduler, Search

Shape = partial(LlamaConfig, hidden_size=4096, num_hidden_layers=32, num_attention_heads=32)
SHAPES = {
    "llama-2-7b": partial(Shape, intermediate_size=11008, vocab_size=32000),
    "llama-3.1-8b": partial(Shape, intermediate_size=14336, vocab_size=128256, num_key_value_heads=8),
    "tiny": partial(Shape, hidden_size=128, num_hidden_layers=2, intermediate_size=256, vocab_size=4000),
}
WHISPERS = {
    "whisper-small": network.WhisperDimensions(768, 12, 12, 80, 51865),
    "whisper-large-v3": network.WhisperDimensions(1280, 32, 32, 128, 51866),
    "whisper-tiny": network.WhisperDimensions(384, 4, 4, 80, 51865),
}
USUAL = ["llama-2-7b", "llama-3.1-8b", "whisper-small", "whisper-large-v3"]
# A typical voice message, and about the tokens that it holds.
CLIP_SECONDS = 10
CLIP_STEPS = 25
# An example's first search: its shared prompt, its beams, and the tokens of a sentence.
SHARED_PROMPT = tuple(range(200))
BEAMS = 3
STEPS = 14
# The paper's method has a shorter prompt, and writes longer sentences.
PEER_PROMPT = 60
PEER_TOKENS = 25


def typical_search(word: int) -> Search[None]:
    for step in range(STEPS):
        yield [Query((*SHARED_PROMPT, word, *[beam] * step), CANDIDATES) for beam in range(BEAMS)]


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


def sentences(name: str, device: str, learners: int) -> Row:
    with torch.device(device):
        model = AutoModelForCausalLM.from_config(SHAPES[name](), dtype=torch.bfloat16)
    scheduler = Scheduler(Batcher(engine_for(model)))
    # The first rounds record the CUDA graphs.
    rate = max(ours(scheduler, learners, number) for number in range(4))
    scheduler.close()
    peer_rate = max(peer(model) for _ in range(3))
    return {"Ours, a second": f"{rate:.1f}", "Peer": f"{peer_rate:.2f}", "Ratio": f"{rate / peer_rate:.1f}"}


def clips(name: str, device: str) -> Row:
    whisper = network.Whisper(WHISPERS[name])
    tokens: Any = SimpleNamespace(end=50257, symbols=[0])
    graphs = torch_graph(EncoderGraph(whisper, None), device, 1), torch_graph(DecoderGraph(whisper, tokens), device, 3)
    engine = WhisperEngine(tokens, *graphs, SPARSE)

    def rate() -> float:
        start = time.perf_counter()
        decoding = Decoding(engine, engine.encode(np.zeros(CLIP_SECONDS * RATE, np.float32)))
        for step in range(CLIP_STEPS):
            decoding.extend([1, 2], [range(beam, 2 * step + 2, 2) for beam in range(2)])
        return 1 / (time.perf_counter() - start)

    return {"Ours, a second": f"{max(rate() for _ in range(3)):.1f}", "Peer": "", "Ratio": ""}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=USUAL, help=", ".join([*SHAPES, *WHISPERS]))
    parser.add_argument("--learners", type=int, default=32)
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    device, rows = arguments.device, []
    for name in arguments.shapes:
        figures = clips(name, device) if name in WHISPERS else sentences(name, device, arguments.learners)
        rows.append({"Shape": name} | figures)
        gc.collect()
        torch.cuda.empty_cache()
    print_table(rows)


if __name__ == "__main__":
    main()
