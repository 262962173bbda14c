"""British and American spellings, and typeset text, as a learner meets them."""

import pytest

from lexiboost.tutor.practice.answers import judge
from lexiboost.tutor.vocabulary.usage import UsageTracker
from lexiboost_lexicon import lexicon_for
from lexiboost_storage.reviews import StoredCard


async def lists(tutor, learner):
    return {status: words for status, words in (await tutor.store.words.all(learner.id, "en")).items() if words}


async def test_american_entries_make_a_british_text_readable(alone, ana):
    await alone.words.add(ana, "neighbor, apologize, gray, armor, theater")
    result = await alone.reading.measure(ana, "My neighbours apologised for the grey armour in the theatre.")
    assert result.percent == 100


async def test_a_text_lists_a_new_word_once_and_as_it_spells_it(alone, ana):
    assert (await alone.reading.measure(ana, "The harbours, and the harbor.")).unknown == ["harbour"]


@pytest.mark.parametrize(
    "text",
    ["A mag\u00adniﬁ\u00adcent scaﬀold.", "A magni-\nficent scaf-\r\nfold.", "A mag\u00ad\nnificent scaf- fold."],
)
async def test_typeset_text_is_read_in_whole_words(alone, ana, text):
    result = await alone.reading.measure(ana, text)
    assert (result.words, set(result.unknown), result.unlisted) == (3, {"magnificent", "scaffold"}, [])


async def test_the_other_spelling_changes_the_entry_that_is_there(alone, ana):
    await alone.words.add(ana, "harbour, harbor", "learning")
    await alone.words.add(ana, "harbor")
    assert await lists(alone, ana) == {"known": ["harbour"]}
    assert not (await alone.import_export.import_file(ana, b"harbor", "learning")).added
    await alone.words.remove(ana, "harbor")
    assert await lists(alone, ana) == {}


async def test_both_spellings_that_were_stored_stay_and_count_once(alone, ana):
    before = (await alone.progress.report(ana)).known
    await alone.store.words.put(ana.id, "en", ["harbour", "harbor"], "known")
    assert (await alone.progress.report(ana)).known == before + 1
    await alone.words.add(ana, "harbor", "learning")
    assert await lists(alone, ana) == {"learning": ["harbor", "harbour"]}


async def test_use_and_questions_reach_the_entry_in_the_other_spelling(alone, ana):
    usage = UsageTracker(alone.store, alone.words)
    await alone.words.add(ana, "armor")
    for word in ("armour", "harbour", "harbor"):
        await usage.asked(ana, word)
    assert await lists(alone, ana) == {"known": ["armor"], "learning": ["harbour"]}
    for text in ("I saw the harbor today.", "We like that old harbor."):
        await usage.wrote(ana, text)
    assert await lists(alone, ana) == {"known": ["armor", "harbour"]}


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("apologized", "right"), ("She apologized.", "right"), ("apologize", "form"), ("apologzed", "typo")],
)
def test_a_review_answer_may_be_in_either_spelling(typed, verdict):
    card = StoredCard("", "apologise", "She apologised.", 4, 14, [], 0, 0)
    assert judge(typed, card, lexicon_for("en")) == verdict


async def test_set_phrases_and_accents_are_added_as_typed(alone, ana):
    change = await alone.words.add(ana, "to and fro, Résumé, vice versa, déjà vu, ﬁg")
    assert (change.words, change.skipped) == (["to and fro", "résumé", "vice versa", "déjà vu", "fig"], {})
