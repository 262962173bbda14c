"""The engine for CPUs: the quantised graph on ONNX Runtime."""

import numpy as np
import onnxruntime

from lexiboost_inference.llm.engines.base import Batch, Floats, Prediction, Query
from lexiboost_inference.llm.engines.onnx_graph import GRAPH, convert
from lexiboost_inference.models import converted, usable_cores

FORM = "onnx-3"
CACHE_BYTES = 1_300_000_000
MIN_SLOTS, MAX_SLOTS = 4096, 16384


class OnnxEngine:
    # Past this a pass costs the same for each token, and only keeps other learners waiting.
    batch_tokens = 48
    searches = 8

    def __init__(self, model: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = usable_cores()
        # Threads spin between the operators of a pass, and sleep once it ends.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Every pass has another shape, so a plan of its memory would never be used again.
        options.enable_mem_pattern = False
        graph = converted(model, FORM, convert) / GRAPH
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        shapes = {put.name: put.shape for put in self._session.get_inputs() if "slots" in put.shape}
        heads, _, _, size = shapes["keys0"]
        self.slots = int(np.clip(CACHE_BYTES // (len(shapes) * heads * size * 2), MIN_SLOTS, MAX_SLOTS))
        self._cache = np.zeros((len(shapes), heads, 1, self.slots, size), np.float16)
        self._cache_inputs = dict(zip(shapes, self._cache, strict=True))
        self._outputs = ["hidden", "log_probs", *(f"new_{name}" for name in shapes)]

    def forward(self, batch: Batch) -> list[Prediction]:
        scored = sorted({row for row, query in batch.queries if query.needs_logits})
        inputs = {
            "tokens": batch.tokens,
            "positions": batch.positions,
            "past": batch.past,
            "bias": np.where(batch.visible, np.float32(0), np.float32(-1e30)),
            "scored": np.array(scored, np.int64),
        }
        hidden, log_probs, *new = self._session.run(self._outputs, inputs | self._cache_inputs)
        self._cache[:, :, :, batch.slots] = new
        by_row = dict(zip(scored, log_probs, strict=True))
        return [_answer(query, by_row.get(row), hidden[row]) for row, query in batch.queries]


def _answer(query: Query, log_probs: Floats | None, hidden: Floats) -> Prediction:
    state = hidden if query.hidden else None
    if log_probs is None:
        return Prediction(hidden=state)
    count = min(query.top, len(log_probs))
    best = np.argpartition(log_probs, -count)[-count:] if count else np.empty(0, np.int64)
    best = best[np.argsort(-log_probs[best])]
    top = list(zip(best.tolist(), log_probs[best].tolist(), strict=True))
    return Prediction(top, log_probs[list(query.probe)].tolist(), state)
