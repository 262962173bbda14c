"""The engine for GPUs, and for architectures that have no ONNX graph here: the model's own transformers code."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from transformers import AutoModelForCausalLM, DynamicCache

from lexiboost_inference.models import model_folder
from lexiboost_inference.text.engines.base import Batch, Prediction, Query

CPU_CACHE_BYTES = 1_300_000_000
GPU_CACHE_SHARE = 0.5
MIN_SLOTS, MAX_SLOTS = 2048, 65536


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
        self._model = model.eval()
        self._device: torch.device = model.device
        on_gpu = self._device.type == "cuda"
        self.batch_tokens, self.searches = (512, 64) if on_gpu else (48, 8)
        with torch.inference_mode():
            sample = model(torch.zeros((1, 1), dtype=torch.long, device=self._device), use_cache=True)
            shapes = [(layer.keys, layer.values) for layer in sample.past_key_values.layers]
            room = torch.cuda.mem_get_info(self._device)[0] * GPU_CACHE_SHARE if on_gpu else CPU_CACHE_BYTES
            slot_bytes = sum(one.nbytes for layer in shapes for one in layer)
            self.slots = min(max(int(room // slot_bytes), MIN_SLOTS), MAX_SLOTS)
            self._cache = SlotCache(shapes, self.slots)

    @classmethod
    def load(cls, model: str, device: str) -> Self:
        half = torch.bfloat16 if device == "cuda" and torch.cuda.is_bf16_supported() else torch.float16
        dtype = half if device == "cuda" else torch.float32
        loaded: Any = AutoModelForCausalLM.from_pretrained(model_folder(model), dtype=dtype)
        return cls(loaded.to(device))

    @torch.inference_mode()
    def forward(self, batch: Batch) -> list[Prediction]:
        try:
            return self._forward(batch)
        except torch.OutOfMemoryError as error:
            raise MemoryError from error

    def _forward(self, batch: Batch) -> list[Prediction]:
        def put(values: Any) -> torch.Tensor:
            return torch.as_tensor(values, device=self._device)

        self._cache.written = put(batch.slots)
        self._cache.read = torch.cat([put(batch.past), self._cache.written])
        dtype = self._model.dtype
        mask = torch.where(put(batch.visible), 0, torch.finfo(dtype).min).to(dtype)
        rows = put([row for row, _ in batch.queries]).long()
        queries = [query for _, query in batch.queries]
        output = self._model(
            put(batch.tokens)[None],
            position_ids=put(batch.positions)[None],
            attention_mask=mask[None, None],
            past_key_values=self._cache,
            logits_to_keep=rows,
            output_hidden_states=any(query.hidden for query in queries),
        )
        hidden = output.hidden_states[-1][0, rows].float().cpu().numpy() if output.hidden_states else None
        return _answers(queries, output.logits[0].float().log_softmax(-1), hidden)


def _answers(queries: Sequence[Query], log_probs: torch.Tensor, hidden: Any) -> list[Prediction]:
    """Copies only the likeliest tokens and the probed ones to the host."""
    best = log_probs.topk(min(max((query.top for query in queries), default=0), log_probs.shape[1]))
    tokens, values = best.indices.tolist(), best.values.tolist()
    rows = [row for row, query in enumerate(queries) for _ in query.probe]
    probed = iter(log_probs[rows, [token for query in queries for token in query.probe]].tolist())
    return [
        Prediction(
            list(zip(tokens[row], values[row], strict=True))[: query.top],
            [next(probed) for _ in query.probe],
            hidden[row] if query.hidden else None,
        )
        for row, query in enumerate(queries)
    ]
