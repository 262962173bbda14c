import torch

from lexiboost_inference.asr.guide import INSTRUCTION
from lexiboost_inference.asr.network import Shape, Whisper
from lexiboost_inference.asr.weights import SHIPPED, Trained

SMALL = Shape(width=768, encoder_layers=12, decoder_layers=12, mels=80, tokens=51865)


def test_the_shipped_weights_are_small_trained_and_fit_whisper_small():
    weights = Trained.load(SHIPPED)
    assert SHIPPED.stat().st_size < 25e6
    assert (weights.origin.whisper, weights.origin.instruction) == ("openai/whisper-small", INSTRUCTION)
    assert all(tensor.isfinite().all() and tensor.any() for tensor in weights.tensors.values())
    with torch.device("meta"):
        whisper = Whisper(SMALL)
    weights.apply(whisper)
    for name, up in weights.part("adapters").items():
        if name.endswith(".up"):
            assert whisper.get_submodule(name.removesuffix(".up")).out_features == len(up)
