import pytest

from lexiboost_inference.tasks.facts import keepable
from lexiboost_jobs.text import Fact, ReplyJob, Scene, Turn
from lexiboost_lexicon import Vocabulary, lexicon_for


@pytest.mark.parametrize(
    ("said", "listed", "kept"),
    [
        ("im ana lopez, a nurse", "name: ana lopez; work: nurse", [("name", "Ana"), ("work", "nurse")]),
        ("I like playing chess", "interest: play chess", [("interest", "play chess")]),
        ("I am Christian", "name: Christian", [("name", "Christian")]),
        ("I like chess", "interest: tennis", []),
        ("I like chess", "none", []),
        ("my last name is Okafor", "name: Okafor", []),
        ("I am 13", "age: 13", []),
        ("I work at 12 Elm", "work: 12 Elm", []),
        ("I love praying", "interest: praying", []),
        ("I want to beat my depression", "goal: beat my depression", []),
        ("I teach at Hill School", "work: teach at Hill School", []),
        ("I like **@everyone**", "interest: **@everyone**", [("interest", "everyone")]),
    ],
)
def test_only_the_learners_own_words_are_kept_and_no_private_ones(said, listed, kept):
    assert list(keepable(listed, said, lexicon_for("en"))) == [Fact(*fact) for fact in kept]


@pytest.mark.parametrize(
    ("options", "facts"),
    [
        ({"finds_facts": True}, (Fact("name", "Mia"),)),
        ({}, ()),
        ({"finds_facts": True, "scene": Scene("a waiter", "a guest", "order")}, ()),
    ],
)
async def test_a_name_is_found_unless_memory_is_off_or_it_is_a_role_play(ask, options, facts):
    turns = (Turn("tutor", "What is your name?"), Turn("learner", "My name is Mia."))
    assert (await ask(ReplyJob("id", turns, Vocabulary("en", 1200), **options))).facts == facts
