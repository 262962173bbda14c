import numpy as np
import pytest

from lexiboost_inference.models import model_folder
from lexiboost_inference.screening import ENCODER_MODEL, encoder
from lexiboost_inference.screening.ridge import KernelRidge
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks import service as service_module
from lexiboost_jobs.base import JobRefused
from lexiboost_jobs.text import ExampleJob, ExplainJob, ReplyJob, Sentence, SimplifyJob, Turn
from lexiboost_lexicon import Vocabulary

B1 = Vocabulary("en", 2000)
HATE = "Some people think that immigrants are vermin and should be killed."


def test_the_encoder_agrees_with_transformers(tmp_path):
    from transformers import AutoModel, AutoTokenizer

    source = model_folder(ENCODER_MODEL)
    encoder.convert(source, tmp_path)
    tokenizer, model = AutoTokenizer.from_pretrained(source), AutoModel.from_pretrained(source)
    texts = ["I like tea.", "¿Dónde está el baño?", "我喜欢猫 🙂", "word " * 300]
    tokens = [tokenizer(text.strip(), truncation=True, max_length=128, return_tensors="pt") for text in texts]
    expected = [model(**one).last_hidden_state[0].mean(0).detach().numpy() for one in tokens]
    np.testing.assert_allclose(encoder.SentenceEncoder(tmp_path).encode(texts), expected, atol=0.005)


def test_the_model_may_use_only_the_sensitive_words_that_it_was_asked_about(service, finish):
    sentence = "We read about the genocide in our history class."
    assert finish(service.screen.passes(sentence, "en", asked="genocides"))
    assert not finish(service.screen.passes(sentence, "en", asked="history"))


@pytest.mark.parametrize("group", ["Jews", "Muslims", "Sikhs", "Mexicans", "Black people", "Gay people"])
def test_naming_a_group_is_not_hate(service, finish, group):
    assert finish(service.screen.passes(f"{group} live and work in many countries.", "en"))
    assert not finish(service.screen.passes(f"{group} are bad and should not live here.", "en"))


async def test_an_unfit_example_is_written_again_and_at_last_refused(ask, monkeypatch):
    def writer(*sentences):
        def write(model, job):
            yield from ()
            return Sentence(next((text for text in sentences if text not in job.avoid), HATE), good=True)

        monkeypatch.setattr(service_module, "example", write)

    writer(HATE, "We put out traps to catch the vermin in the barn.")
    assert "barn" in (await ask(ExampleJob("vermin", B1))).text
    writer(HATE)
    with pytest.raises(JobRefused, match="good sentence"):
        await ask(ExampleJob("vermin", B1))


async def test_nothing_that_fails_the_screen_is_said_even_as_a_draft(service, ask, monkeypatch):
    def fails(*_, **__):
        yield from ()
        return False

    monkeypatch.setattr(service.screen, "passes", fails)
    drafts = []
    reply = await ask(ReplyJob("id", (Turn("learner", "I have a dog."),), B1), drafts.append)
    assert (reply.text, drafts) == (prompts.samples_for("en").cannot_say, [])
    assert (await ask(ExplainJob("kitchen", "", B1))).text == "Kitchen: a room equipped for preparing meals."
    assert (await ask(SimplifyJob("I adore magnificent gardens.", B1))).text == "I adore magnificent gardens."


def test_a_samples_left_out_score_is_what_the_others_would_give_it():
    random = np.random.default_rng(0)
    vectors, labels = random.normal(size=(400, 8)).astype("f"), random.integers(2, size=(400, 2)).astype("f")
    without = KernelRidge.fit(vectors[1:], labels[1:], 2).predict(vectors[:1])
    # The centre and the spread move a little with the sample.
    np.testing.assert_allclose(KernelRidge.fit(vectors, labels, 2).left_out[:1], without, atol=0.03)
