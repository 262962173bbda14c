"""Ways to run a language model, behind one small interface."""

import ctypes

from lexiboost_inference.llm.engines.base import Engine
from lexiboost_jobs.base import Device


def load_engine(model: str, device: Device = "auto") -> Engine:
    """ONNX Runtime for Llama's architecture on a CPU, and transformers for the rest."""
    from lexiboost_inference.llm.engines.onnx_engine import OnnxEngine
    from lexiboost_inference.llm.engines.onnx_graph import is_convertible
    from lexiboost_inference.llm.tokenizer import model_config

    if device == "auto":
        device = "cuda" if _has_gpu() else "cpu"
    if device == "cpu" and is_convertible(model_config(model)):
        return OnnxEngine(model)

    from lexiboost_inference.llm.engines.torch_engine import load_torch_engine

    return load_torch_engine(model, device)


def _has_gpu() -> bool:
    # Importing torch takes seconds, so it is only asked where NVIDIA's driver is installed.
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
