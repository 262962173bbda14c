import numpy as np
import pytest
from transformers import AutoModelForCausalLM

from lexiboost_inference.llm.batcher import Batcher
from lexiboost_inference.llm.engines.adapter import Adapter, shipped_adapter
from lexiboost_inference.llm.engines.base import Query
from lexiboost_inference.llm.engines.torch_engine import engine_for
from lexiboost_inference.llm.tokenizer import ChatTokenizer
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import History, Notes
from lexiboost_inference.tasks.talk_prompt import TalkPrompt, tuned_start
from lexiboost_inference.tuning.samples import TALKS, samples
from lexiboost_inference.tuning.training import train
from lexiboost_jobs.text import Fact, ReplyJob, Scene, Turn
from lexiboost_lexicon import Vocabulary

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
TALK = """
[[talk]]
level = "A2"
known = "My name is Ana."
scene = { tutor = "a baker", learner = "a customer", goal = "buy bread" }
turns = [["", "Good day!"], ["one bread", "That is two euros."]]
"""


@pytest.fixture
def talks(tmp_path):
    (tmp_path / "talks.toml").write_text(TALK)
    return tmp_path


def test_a_sample_is_what_the_worker_reads_and_only_the_tutors_words_are_learnt(service, talks, monkeypatch):
    # Training leaves the prompt's sample talk out, since each step would have to read it.
    monkeypatch.setattr(prompts, "persona_with_samples", prompts.persona)
    tokenizer = service.model.tokenizer
    [sample] = samples(tokenizer, talks)
    turns, scene = (
        (Turn("tutor", "Good day!"), Turn("learner", "one bread")),
        Scene("a baker", "a customer", "buy bread"),
    )
    job = ReplyJob("id", turns, Vocabulary("en", 2300), facts=(Fact("name", "Ana"),), scene=scene)
    prompt = TalkPrompt(service.model, job, History(job, Notes(3))).tokens()
    assert sample.tokens[: len(prompt)] == prompt
    assert tokenizer.text([sample.tokens[place] for place in sample.written]) == "Good day!That is two euros."


@pytest.mark.parametrize(("language", "is_adapted"), [("en", True), ("es", False)])
def test_only_talks_in_the_language_of_the_samples_are_adapted(service, language, is_adapted):
    job, start = ReplyJob("id", (), Vocabulary(language, 500)), tuned_start(service.model.tokenizer)
    assert (TalkPrompt(service.model, job, History(job, Notes(3))).tokens()[: len(start)] == start) == is_adapted


def test_the_shipped_talks_can_be_trained_on_and_the_default_model_has_their_adapter():
    assert all(sample.written for sample in samples(ChatTokenizer(SMALLEST), TALKS))
    layers = shipped_adapter("HuggingFaceTB/SmolLM3-3B").layers
    assert layers
    assert all(np.isfinite(down).all() and up.any() for down, up in layers.values())
    assert not shipped_adapter(SMALLEST).layers


def test_training_makes_the_talk_likelier_on_the_engine(talks):
    train(SMALLEST, talks, talks / "adapter.safetensors", epochs=4, device="cpu")
    tokenizer = ChatTokenizer(SMALLEST)
    [sample] = samples(tokenizer, talks)
    queries = [Query(sample.tokens[:place], probe=[sample.tokens[place]]) for place in sample.written]
    model = AutoModelForCausalLM.from_pretrained(SMALLEST, dtype="float32")
    engine = engine_for(model, Adapter.load(talks / "adapter.safetensors"))
    plain, tuned = (
        np.mean([one.probed for one in Batcher(engine, start).predict(queries)])
        for start in ((), tuned_start(tokenizer))
    )
    assert tuned > plain + 0.5


def test_a_template_that_rewrites_earlier_turns_is_refused(llama2, talks):
    with pytest.raises(ValueError, match="rewrites the turns"):
        list(samples(ChatTokenizer(llama2), talks))
