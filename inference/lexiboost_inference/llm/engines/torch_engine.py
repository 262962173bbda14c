"""The engine for GPUs, and for architectures that have no ONNX graph here: the model's own transformers code."""

import inspect
import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM, DynamicCache

from lexiboost_inference.llm.batcher import Batcher
from lexiboost_inference.llm.engines.base import (
    CPU_BATCH_TOKENS,
    CPU_CACHE_BYTES,
    CPU_SEARCHES,
    Batch,
    Engine,
    Prediction,
    Query,
)
from lexiboost_inference.llm.engines.cuda_graphs import CudaGraphs, Pass
from lexiboost_inference.models import model_folder

log = logging.getLogger(__name__)

# A GPU takes hundreds of tokens in about the time of one.
GPU_BATCH_TOKENS = 512
# Their beams about fill one pass.
GPU_SEARCHES = 64
# Of the free memory. The rest is for a pass's own tensors, and for a speech worker on the same card.
GPU_CACHE_SHARE = 0.5
# A large model gets more memory than planned, since the longest prompts must fit.
MIN_SLOTS = 2048
# The cache's bookkeeping runs over all the slots in each pass.
MAX_SLOTS = 65536
# Each padded size needs a CUDA graph of its own, and smaller ones would save no time.
SMALLEST_BUCKET = 16
# How far a cached pass may differ from a plain one by rounding alone.
MOST_ROUNDING = {torch.float32: 0.001, torch.float16: 0.1, torch.bfloat16: 0.1}


class SlotCache(DynamicCache):
    """Preallocated keys and values. A layer stores the batch's own, and gets back those that the batch may see."""

    def __init__(self, shapes: Sequence[tuple[torch.Tensor, torch.Tensor]], slots: int) -> None:
        super().__init__()
        self._stores = [[one.new_zeros((1, one.shape[1], slots, one.shape[3])) for one in layer] for layer in shapes]
        self.written = self.read = torch.empty(0)

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, layer_idx: int, *args: Any, **kwargs: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        keys, values = self._stores[layer_idx]
        keys.index_copy_(2, self.written, key_states)
        values.index_copy_(2, self.written, value_states)
        return keys.index_select(2, self.read), values.index_select(2, self.read)


class TorchEngine:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._device: torch.device = model.device
        on_gpu = self._device.type == "cuda"
        self.batch_tokens = GPU_BATCH_TOKENS if on_gpu else CPU_BATCH_TOKENS
        self.searches = GPU_SEARCHES if on_gpu else CPU_SEARCHES
        self.positions = _positions(model)
        # transformers renamed it during version 5.
        self._cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        with torch.inference_mode():
            sample = model(torch.zeros((1, 1), dtype=torch.long, device=self._device), use_cache=True)
            shapes = [(layer.keys, layer.values) for layer in getattr(sample, self._cache_name).layers]
            room = torch.cuda.mem_get_info(self._device)[0] * GPU_CACHE_SHARE if on_gpu else CPU_CACHE_BYTES
            slot_bytes = sum(one.nbytes for layer in shapes for one in layer)
            self.slots = min(max(int(room // slot_bytes), MIN_SLOTS), MAX_SLOTS)
            # Padding writes to one more slot, which nothing reads.
            self._cache = SlotCache(shapes, self.slots + 1)
        self._run: Pass = CudaGraphs(self._pass) if on_gpu else self._pass
        self.pads = on_gpu
        """Whether passes are padded to a few shapes, as a CUDA graph needs."""

    @torch.inference_mode()
    def forward(self, batch: Batch) -> list[Prediction]:
        arrays = [batch.tokens, batch.positions, batch.slots, np.concatenate([batch.past, batch.slots]), batch.visible]
        if self.pads:
            arrays = self._padded(*arrays)
        rows = [row for row, _ in batch.queries]
        try:
            logits, hidden = self._run(*(torch.as_tensor(array, device=self._device) for array in arrays))
            return _answers([query for _, query in batch.queries], logits[rows], hidden[rows])
        except torch.OutOfMemoryError as error:
            raise MemoryError from error

    def _pass(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        tokens, positions, self._cache.written, self._cache.read, visible = inputs
        mask = torch.where(visible, 0, torch.finfo(self._model.dtype).min).to(self._model.dtype)
        output = self._model(
            tokens[None],
            position_ids=positions[None],
            attention_mask=mask[None, None],
            output_hidden_states=True,
            **{self._cache_name: self._cache},
        )
        return output.logits[0], output.hidden_states[-1][0]

    def _padded(self, *arrays: Any) -> list[Any]:
        tokens, positions, written, read, visible = arrays
        rows, columns = (0, _bucket(len(tokens)) - len(tokens)), (0, _bucket(len(read)) - len(read))
        visible = np.pad(visible, (rows, columns))
        # A row that sees nothing would compute NaN.
        visible[len(tokens) :, 0] = True
        written = np.pad(written, rows, constant_values=self.slots)
        return [np.pad(tokens, rows), np.pad(positions, rows), written, np.pad(read, columns, "edge"), visible]


class UncachedEngine:
    """Reads every sequence whole. Slow, but right for a model whose state is not keys and values."""

    slots = MAX_SLOTS
    # A prompt goes in one pass, since a part of it would be read for nothing.
    batch_tokens = 4096
    # Searches share no work here, so more would only slow each other.
    searches = 2

    def __init__(self, model: Any) -> None:
        self._model = model
        self.positions = _positions(model)

    @torch.inference_mode()
    def forward(self, batch: Batch) -> list[Prediction]:
        return [self.answer(query) for _, query in batch.queries]

    def answer(self, query: Query) -> Prediction:
        tokens = torch.tensor([query.tokens], device=self._model.device)
        output = self._model(tokens, use_cache=False, output_hidden_states=True)
        return _answers([query], output.logits[0, -1:], output.hidden_states[-1][0, -1:])[0]


def load_torch_engine(model: str, device: str) -> Engine:
    half = torch.bfloat16 if device == "cuda" and torch.cuda.is_bf16_supported() else torch.float16
    loaded: Any = AutoModelForCausalLM.from_pretrained(
        model_folder(model), dtype=half if device == "cuda" else torch.float32
    )
    return engine_for(loaded.to(device))


def engine_for(model: Any) -> Engine:
    """The slot cache if the model works with it. Architectures differ too much to tell but by trying."""
    model.eval().requires_grad_(False)
    uncached = UncachedEngine(model)
    try:
        engine = TorchEngine(model)
        batcher = Batcher(engine)
        for sequences in ([(5, 6, 7), (8, 9)], [(5, 6, 7, 10), (8, 9, 11)]):
            queries = [Query(tokens, hidden=True) for tokens in sequences]
            for query, prediction in zip(queries, batcher.predict(queries), strict=True):
                ours, theirs = np.asarray(prediction.hidden), np.asarray(uncached.answer(query).hidden)
                if not np.linalg.norm(ours - theirs) <= MOST_ROUNDING[model.dtype] * np.linalg.norm(theirs):
                    raise ValueError("its results differ")
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
        log.warning("This model runs without a cache, which is slow: %s", error)
        return uncached
    return engine


def _positions(model: Any) -> int:
    """A recurrent model names no limit."""
    return getattr(model.config.get_text_config(), "max_position_embeddings", None) or MAX_SLOTS


def _bucket(size: int) -> int:
    return max(1 << (size - 1).bit_length(), SMALLEST_BUCKET)


def _answers(queries: Sequence[Query], logits: torch.Tensor, hidden: torch.Tensor) -> list[Prediction]:
    """Copies only the likeliest tokens and the probed ones to the host."""
    log_probs = logits.float().log_softmax(-1)
    best = log_probs.topk(min(max((query.top for query in queries), default=0), log_probs.shape[1]))
    tokens, values = best.indices.tolist(), best.values.tolist()
    rows = [row for row, query in enumerate(queries) for _ in query.probe]
    probed = iter(log_probs[rows, [token for query in queries for token in query.probe]].tolist())
    return [
        Prediction(
            list(zip(tokens[row], values[row], strict=True))[: query.top],
            [next(probed) for _ in query.probe],
            hidden[row].float().cpu().numpy() if query.hidden else None,
        )
        for row, query in enumerate(queries)
    ]
