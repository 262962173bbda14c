"""Every engine must give what transformers gives for each sequence alone, however the sequences are batched."""

import numpy as np
import psutil
import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from lexiboost_inference.llm.batcher import Batcher
from lexiboost_inference.llm.engines import load_engine
from lexiboost_inference.llm.engines.base import Query
from lexiboost_inference.llm.engines.onnx_engine import OnnxEngine
from lexiboost_inference.llm.engines.torch_engine import TorchEngine, UncachedEngine, engine_for
from lexiboost_jobs.base import JobRefused

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
SHARED = tuple(range(10, 70))
ROUNDS = [[(*SHARED, 1, 2), (*SHARED, 3), (7, 8, 9), SHARED], [(*SHARED, 1, 2, 4), (7, 8, 9, 5), (7, 8, 9, 5), (7,)]]


def worst_error(engine, model):
    batcher, errors = Batcher(engine), []
    for sequences in ROUNDS:
        predictions = batcher.predict([Query(tokens, top=3, probe=range(200)) for tokens in sequences])
        for tokens, prediction in zip(sequences, predictions, strict=True):
            with torch.inference_mode():
                expected = (
                    model(torch.tensor([tokens], device=model.device)).logits[0, -1].float().log_softmax(-1).cpu()
                )
            errors.append(np.abs(expected[:200].numpy() - prediction.probed).max())
            errors.append(np.abs(expected.topk(3).values.numpy() - [value for _, value in prediction.top]).max())
    return max(errors)


@pytest.fixture(scope="module")
def reference(llama2):
    return AutoModelForCausalLM.from_pretrained(llama2).eval()


def test_the_onnx_graph_is_the_model(llama2, reference):
    engine = load_engine(llama2, "cpu")
    assert isinstance(engine, OnnxEngine)
    assert worst_error(engine, reference) < 0.15


def test_the_onnx_graph_leaves_out_the_rotary_step_where_smollm3_does(llama2, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiboost_inference.models.cache_folder", lambda: tmp_path / "cache")
    shape = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 4, "num_key_value_heads": 2}
    tokens = {"vocab_size": 900, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    config = AutoConfig.for_model(
        "smollm3", num_hidden_layers=2, no_rope_layers=[1, 0], initializer_range=0.1, **shape, **tokens
    )
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(tmp_path / "model")
    AutoTokenizer.from_pretrained(llama2).save_pretrained(tmp_path / "model")
    engine = load_engine(str(tmp_path / "model"), "cpu")
    assert isinstance(engine, OnnxEngine)
    assert worst_error(engine, model) < 0.15


def test_the_onnx_engine_takes_memory_only_for_the_slots_in_use():
    engine, process = load_engine("HuggingFaceTB/SmolLM2-135M-Instruct", "cpu"), psutil.Process()
    before = process.memory_info().rss
    Batcher(engine).predict([Query((5, 6, 7))])
    # The whole cache is 377 MB.
    assert process.memory_info().rss - before < 150e6


@pytest.mark.parametrize("pads", [False, True])
def test_the_gpu_code_is_the_model_on_cpu_tensors(reference, pads):
    engine = TorchEngine(reference)
    engine.pads = pads
    assert worst_error(engine, reference) < 1e-4


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("qwen2", TorchEngine), ("gemma2", TorchEngine), ("gpt2", TorchEngine), ("lfm2", UncachedEngine)],
)
def test_other_architectures(kind, expected):
    sizes = {
        "hidden_size": 32,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 8,
        "intermediate_size": 64,
    }
    extra = {"layer_types": ["conv", "full_attention"]} if kind == "lfm2" else {}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=200, num_hidden_layers=2, **sizes, **extra)
    model = AutoModelForCausalLM.from_config(config)
    engine = engine_for(model)
    assert type(engine) is expected
    assert worst_error(engine, model) < 1e-3
    with pytest.raises(JobRefused, match="too long"):
        Batcher(engine).predict([Query((5,) * (config.max_position_embeddings + 1))])


def test_running_out_of_memory_shrinks_the_batch(reference):
    def limit(module, inputs):
        if inputs[0].shape[1] > 5 and engine_is_running[0]:
            raise torch.OutOfMemoryError

    class Small(TorchEngine):
        def forward(self, batch):
            engine_is_running[0] = True
            try:
                return super().forward(batch)
            finally:
                engine_is_running[0] = False

    engine_is_running = [False]
    with reference.model.embed_tokens.register_forward_pre_hook(limit):
        assert worst_error(Small(reference), reference) < 1e-4


@needs_gpu
def test_half_precision_and_cuda_graphs(llama2):
    model = AutoModelForCausalLM.from_pretrained(llama2, dtype=torch.float16).cuda()
    engine = engine_for(model)
    assert isinstance(engine, TorchEngine)
    # The second time replays the graphs that the first recorded.
    assert max(worst_error(engine, model), worst_error(engine, model)) < 0.05
