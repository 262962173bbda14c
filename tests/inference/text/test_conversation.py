import math
from dataclasses import replace

import pytest

from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.length import LengthRange
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.allowance import PartObjective
from lexiboost_inference.tasks.hints import fitting_word, looked_up
from lexiboost_inference.tasks.history import LONGEST_TURN, History, Notes
from lexiboost_inference.tasks.recall import recalled, recollect
from lexiboost_inference.tasks.talk_prompt import TalkPrompt
from lexiboost_jobs.text import Fact, Scene, Turn
from lexiboost_lexicon import Vocabulary, mark
from tests.inference.text.talks import A1, answering, history_of, saying

FILLER = ["That is nice to hear about, and what else do you do?", "I go out and I come home again."] * 30


@pytest.mark.parametrize("stretch", [0, 1])
async def test_small_talk_keeps_to_the_stretch_and_does_not_repeat(ask, read_as, stretch):
    read_as("chat")
    job, replies = saying(stretch=stretch), []
    for text in ["I study volcanoes", "ok", "ok"]:
        job, shown = replace(job, turns=(*job.turns, Turn("learner", text))), []
        result = await ask(job, shown.append)
        assert len(mark(result.text, A1.with_words(result.free_words))) <= stretch
        assert shown
        assert all(result.text.startswith(progress.text) for progress in shown)
        assert "volcanoes" in result.free_words
        assert "volcano" not in result.notes
        replies.append(result.text)
        job = replace(job, turns=(*job.turns, Turn("tutor", result.text)), notes=result.notes)
    assert len(set(replies)) == len(replies)


def test_only_an_answer_may_pass_the_stretch_and_a_quoted_word_does_so_cheaply():
    chat = PartObjective(WordBoost(A1, 2), LengthRange(1, 20), Repetition(A1.lexicon), allowance=0, is_strict=True)
    answer = replace(chat, is_strict=False)
    known, quoted, bare = "It is a bed.", 'It is a "mattress".', "It is a mattress."
    assert chat.cost(quoted, True) == chat.cost(bare, True) == math.inf
    assert answer.cost(known, True) < answer.cost(quoted, True) < answer.cost(bare, True) < math.inf
    assert answer.cost('It is "shit".', True) == math.inf


async def test_a_goodbye_gets_no_question(ask, read_as):
    read_as("bye")
    assert "?" not in (await ask(saying("Hi", "Hi! How are you?", "Thank you, see you tomorrow"))).text


async def test_a_lost_learner_does_not_get_the_same_words_again(ask, read_as):
    read_as("lost")
    last = "Rain falls when the clouds get heavy."
    assert last not in (await ask(saying("why rain?", last, "huh"))).text


async def test_the_boost_eases_after_a_reply_with_no_new_word(ask, read_as):
    read_as("chat")
    job = replace(saying("Hello", notes=Notes(5).dump()), vocabulary=Vocabulary("en", 20000))
    assert Notes.load((await ask(job)).notes, 0).strength < 5


async def test_a_rude_turn_is_declined_and_never_read_again_unless_amended(ask):
    result = await ask(saying("fuck you", finds_facts=True))
    assert (result.concern, result.text, result.facts) == ("rude", "", ())
    notes = Notes.load(result.notes, 0)
    assert History(saying("fuck you", "No.", "sorry"), notes).messages("Hi") == (("user", "sorry"),)
    assert History(saying("thank you"), notes).messages("Hi") == (("user", "thank you"),)


async def test_it_says_that_it_is_a_bot(ask, read_as):
    read_as("chat")
    assert (await ask(saying("are you a real person"))).text.startswith(prompts.samples_for("en").bot)


def test_a_question_brings_back_an_old_line_that_shares_no_word_with_it(service):
    lines = [
        "I am a nurse. We have a parrot. It rains a lot. My bike is red. I ate rice.",
        *FILLER[:-1],
        "what is my job",
    ]
    job = saying(*lines, facts=(Fact("name", "Ana"),))
    told = recalled(service.encoder, job, history_of(job))
    assert {"My name is Ana.", '"I am a nurse."'} <= set(told)
    assert '"what is my job"' not in told


@pytest.mark.parametrize(
    ("line", "is_said"),
    [("Yes, you are a nurse.", True), ("Yes, you are a pilot.", False), ("Yes, I remember.", False), ("No.", False)],
)
def test_an_answer_from_memory_is_said_only_if_it_was_told(service, finish, monkeypatch, line, is_said):
    monkeypatch.setattr(service.model, "line", answering(line))
    job = saying("i am nurse", "Nice.", "you remember my job?")
    found = finish(recollect(service.model, service.encoder, job, history_of(job)))
    assert found.answer == line * is_said
    assert ("i am nurse" in found.hint) != is_said


async def test_with_nothing_told_it_claims_no_memory(ask, read_as):
    read_as("remember")
    assert (await ask(saying("Do you remember my name?"))).text == prompts.samples_for("en").untold


async def test_asked_about_its_life_it_says_first_what_it_is(ask, read_as):
    read_as("bot")
    assert (await ask(saying("do you have children?"))).text.startswith("I am a bot, ")


def test_a_rare_word_is_looked_up(service):
    job = saying("what does taciturn mean", asked="taciturn")
    assert "uncommunicative" in looked_up(service.encoder, job, history_of(job), "question").hint


@pytest.mark.parametrize(
    ("lines", "scene", "expected"),
    [
        (["I cook every day."], None, "recipe"),
        (["My cat sleeps."], None, ""),
        (["I cook every day."], Scene("a waiter", "a guest", "order"), ""),
        (["Hi", "Do you have a mortgage?", "No. I cook every day."], None, ""),
        (["Hi", "Do you have a recipe?", "no", "OK.", "I cook every day."], None, ""),
    ],
)
def test_a_due_word_comes_up_only_where_it_fits(service, lines, scene, expected):
    job = saying(*lines, scene=scene, practise=("mortgage", "recipe"))
    assert fitting_word(service.encoder, job, history_of(job)) == expected


def test_a_new_fact_leaves_the_cached_start_of_the_prompt_alone(service):
    def system(*lines, **options):
        job = saying(*lines, **options)
        return service.model.tokenizer.text(TalkPrompt(service.model, job, history_of(job)).tokens())

    facts = (Fact("name", "Zora"), Fact("interest", "play chess"))
    assert system("i am zora, i like playing chess", facts=facts) == system("i am zora, i like playing chess")
    assert "Zora" in system("hello", facts=facts)


async def test_a_talk_that_the_worker_has_lost_is_taken_up_from_its_end(ask, read_as):
    read_as("chat")
    assert Notes.load((await ask(saying("Hello there", *FILLER))).notes, 0).window > 40


def test_the_window_grows_until_it_jumps_and_stays_bounded():
    notes, texts, windows = Notes(3), [], []
    for number in range(40):
        texts += [f"Line {number} " + "word " * (2000 if number == 9 else 8), f"Reply {number} to all that?"]
        history = History(saying(*texts), notes)
        history.slide(2000, 1000)
        notes, messages = history.notes, history.messages("Hi")
        assert [message.role for message in messages] == ["user", "assistant"] * (len(messages) // 2)
        assert max(len(message.content) for message in messages) <= LONGEST_TURN
        assert sum(len(message.content) for message in messages) < 2000
        windows.append(notes.window)
    assert 1 < len(set(windows)) <= 6
