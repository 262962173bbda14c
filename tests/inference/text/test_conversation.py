from dataclasses import replace

import pytest

from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.history import LONGEST_TURN, History, Notes, sentences
from lexiboost_jobs.text import ReplyJob, Turn
from lexiboost_lexicon import Vocabulary, mark

A1 = Vocabulary("en", 500)
BOOK = prompts.samples_for("en")


def saying(*texts, **options):
    turns = tuple(Turn("tutor" if place % 2 else "learner", text) for place, text in enumerate(texts))
    return ReplyJob("id", turns, A1, **options)


@pytest.mark.parametrize("stretch", [0, 1])
async def test_replies_keep_to_the_stretch_ask_one_question_and_do_not_repeat(ask, stretch):
    job, replies = saying(stretch=stretch), []
    for text in ["I study volcanoes", "ok", "ok"]:
        job, shown = replace(job, turns=(*job.turns, Turn("learner", text))), []
        reply = await ask(job, shown.append)
        assert len(mark(reply.text, A1.with_words(reply.free_words))) <= stretch
        assert reply.text.count("?") == 1
        assert all(reply.text.startswith(progress.text) for progress in shown)
        assert "volcanoes" in reply.free_words
        assert "volcano" not in reply.notes
        replies.append(reply.text)
        job = replace(job, turns=(*job.turns, Turn("tutor", reply.text)), notes=reply.notes)
    assert len(set(replies)) == len(replies)


async def test_the_boost_eases_after_a_reply_with_no_new_word(ask):
    job = replace(saying("Hello", notes=Notes(5).dump()), vocabulary=Vocabulary("en", 20000))
    assert Notes.load((await ask(job)).notes, 0).strength < 5


async def test_a_rude_turn_is_declined_and_never_read_again_unless_amended(ask):
    reply = await ask(saying("fuck you"))
    assert (reply.concern, reply.text in BOOK.questions) == ("rude", True)
    notes = Notes.load(reply.notes, 0)
    assert History(saying("fuck you", reply.text, "sorry"), notes).messages("Hi") == (("user", "sorry"),)
    assert History(saying("thank you"), notes).messages("Hi") == (("user", "thank you"),)


async def test_it_says_that_it_is_a_bot(ask):
    assert (await ask(saying("are you a real person"))).text.startswith(BOOK.bot)


async def test_it_opens_a_topic(ask):
    reply = await ask(saying(topic="Café"))
    assert reply.text.endswith("?")
    assert "customer" in prompts.partner("en", "At the CAFÉ!")[0].content


def test_a_question_brings_back_what_has_left_the_window():
    filler = ["That is nice to hear about, and what else do you do?", "I go to work and I come home again."] * 20
    history = History(saying("My name is Ana. I have a parrot.", *filler), Notes(3))
    assert "Ana" not in str(history.messages("Hi"))
    assert history.recall("What is my name?", is_question=True) == ["My name is Ana."]
    assert history.recall("Do you like pizza?", is_question=True) == []


def test_a_question_also_brings_back_what_is_in_the_window_but_not_itself():
    history = History(saying("My dog is Rex. I am Ana.", "Nice! Is he old?", "what is my dog called"), Notes(3))
    assert history.recall("what is my dog called", is_question=True) == ["My dog is Rex."]
    assert history.recall("My dog is old.", is_question=False) == []


async def test_a_due_word_is_not_forced_into_a_talk_that_it_does_not_suit(ask):
    vocabulary = replace(A1, learning=frozenset({"mortgage"}))
    job = replace(saying("Hi", "Hi! How are you?", "My cat sleeps.", practise=("mortgage",)), vocabulary=vocabulary)
    assert "mortgage" not in (await ask(job)).text


def test_the_window_grows_until_it_jumps_and_stays_bounded():
    notes, texts, windows = Notes(3), [], []
    for number in range(30):
        texts += [f"Line {number} " + "word " * (2000 if number == 9 else 8), f"Reply {number} to all that?"]
        history = History(saying(*texts), notes)
        history.slide()
        notes, messages = history.notes, history.messages("Hi")
        assert [message.role for message in messages] == ["user", "assistant"] * (len(messages) // 2)
        assert sum(len(message.content) for message in messages) < 2 * LONGEST_TURN
        windows.append(notes.window)
    assert 1 < len(set(windows)) <= 6


async def test_a_due_word_is_woven_into_a_question_that_it_suits(ask):
    job = replace(
        saying("Hi", "Hi! How are you?", "I cook every day."),
        vocabulary=replace(A1, learning=frozenset({"dish"})),
    )
    woven, plain = [(await ask(replace(job, practise=practise))).text for practise in [("dish",), ()]]
    assert "dish" in sentences(woven)[-1]
    assert "dish" not in sentences(plain)[-1]
