from dataclasses import replace

import pytest

from lexiboost.tutor.vocabulary.evidence import asked_about, used_words
from lexiboost.tutor.vocabulary.usage import Source, UsageTracker
from lexiboost_lexicon import Vocabulary, lexicon_for
from lexiboost_storage.conversations import StoredTurn

FIRST, SECOND = "I saw a lighthouse today.", "We like old lighthouses."


@pytest.fixture
def usage(tutor):
    return UsageTracker(tutor.store, tutor.words)


async def status(tutor, learner, word):
    return (await tutor.words.vocabulary(learner)).status(word)


async def test_a_word_used_in_two_turns_becomes_known_and_used(tutor, learner, usage):
    await tutor.words.add(learner, "harbour")
    assert await usage.wrote(learner, "A lighthouse is a tall lighthouse.", message_id="1") == []
    assert await usage.wrote(learner, "A lighthouse is a tall lighthouse.", message_id="1") == []
    assert await usage.wrote(learner, SECOND, message_id="2") == ["lighthouse"]
    assert (await tutor.words.used_page(learner)).words == ["lighthouse"]


@pytest.mark.parametrize(
    "options",
    [
        {"source": Source(own=False)},
        {"source": Source(spoken=True, doubtful=[(12, 23)])},
        {"earlier": [StoredTurn("tutor", "Is there a lighthouse?")]},
        {"earlier": [StoredTurn("tutor", text) for text in (f"Say: {SECOND}", "Good.", "Yes.")]},
        {"earlier": [StoredTurn("learner", SECOND)]},
    ],
    ids=["forwarded", "doubtful", "echo", "copy of an old reply", "sent again"],
)
async def test_turns_that_teach_nothing(learner, usage, options):
    await usage.wrote(learner, FIRST)
    assert await usage.wrote(learner, SECOND, **options) == []
    assert await usage.wrote(learner, "It is my lighthouse.") == ["lighthouse"]


async def test_a_pasted_example_teaches_nothing(tutor, learner, usage):
    await tutor.store.seen.add(learner.id, "en", "lighthouse", SECOND)
    assert await usage.wrote(learner, FIRST) + await usage.wrote(learner, SECOND) == []


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("I recieve the 2 letters from ben and Maria.", "i the letter from and"),
        ("I love Breaking Bad", "i love"),
        ("its a dog", "a dog"),
        ("I shop on line", "i shop"),
        ("No me gusta el pan con mantequilla. I like tea.", "i like tea"),
        ('He said "ubiquitous" at https://example.com/ladder <:crane:1> `code`', "he say at"),
        ("> The harbour is quiet\nYes", "yes"),
        ("The harbour is quiet. " * 40, ""),
        ("that is shit", "that be"),
    ],
)
def test_only_their_own_words_count(text, lemmas):
    assert [use.lemma for use in used_words(text, lexicon_for("en"))] == lemmas.split()


async def test_a_word_one_slip_from_a_common_one_takes_more_turns(learner, usage):
    texts = ["I come fro Spain.", "It is fro me.", "Far fro here.", "To and fro."]
    assert [await usage.wrote(learner, text) for text in texts] == [[], [], [], ["fro"]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("What does harbour mean?", ["harbour"]),
        ("sorry, what means “give up”?", ["give up"]),
        ("What is the meaning of the word harbour", ["harbour"]),
        ("¿Qué significa harbour?", ["harbour"]),
        ("what is a lighthouse?", ["lighthouse"]),
        ("lighthouse?", ["lighthouse"]),
        ("What is a harbour?", []),
        ("What do you mean? What does that mean?", []),
        ("What is the meaning of life?", []),
    ],
)
def test_questions_about_a_word(text, words):
    assert asked_about(text, lexicon_for("en"), "I live in a lighthouse.") == words


async def test_asking_overrides_the_level_until_the_word_is_used_again(tutor, learner, usage):
    await usage.wrote(learner, "I went home.")
    await usage.asked(learner, "went")
    assert (await status(tutor, learner, "went"), await status(tutor, learner, "go")) == ("learning", "known")
    assert await usage.wrote(learner, "She went out.") == []
    assert await usage.wrote(learner, "We went there.") == ["went"]


async def test_what_the_learner_set_wins(tutor, learner, usage):
    await tutor.words.add(learner, "lighthouse", "learning")
    await tutor.words.add(learner, "harbour")
    for text in (FIRST, SECOND, "What does harbours mean?"):
        await usage.wrote(learner, text)
    assert (await status(tutor, learner, "lighthouses"), await status(tutor, learner, "harbours")) == (
        "learning",
        "known",
    )


async def test_a_borrowed_vocabulary_stores_nothing(tutor, learner, usage):
    guest = replace(learner, borrowed_vocabulary=Vocabulary("en", 300))
    await usage.wrote(guest, FIRST)
    await usage.asked(guest, "harbour")
    assert await tutor.store.export(learner.id) == {}


async def test_chat_and_examples_feed_it(text_worker, tutor, learner):
    await tutor.examples.write(learner, "house")
    await tutor.chat.reply(learner, FIRST, "1")
    await tutor.chat.reset(learner)
    await tutor.chat.reply(learner, SECOND, "2")
    assert (await status(tutor, learner, "house"), await status(tutor, learner, "lighthouse")) == ("learning", "known")
