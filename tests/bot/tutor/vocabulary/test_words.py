import random

from lexiboost.tutor.vocabulary.words import PAGE_SIZE, Words
from lexiboost_lexicon import lexicon_for


async def test_adding_skips_a_slip_and_suggests(tutor, learner):
    change = await tutor.words.add(learner, "Harbour, give up, laddder")
    assert change.words == ["harbour", "give up"]
    assert change.skipped["laddder"][0] == "ladder"
    assert (await tutor.words.vocabulary(learner)).knows("harbours")
    assert await tutor.words.complete_listed(learner, "HA") == ["harbour"]


async def test_removing_one_form_of_a_word_that_the_level_has(tutor, learner):
    await tutor.words.add(learner, "harbour")
    await tutor.words.remove(learner, "went, harbour")
    vocabulary = await tutor.words.vocabulary(learner)
    assert (vocabulary.unknown, vocabulary.known) == ({"went"}, set())
    assert vocabulary.knows("go")


async def test_pages(tutor, learner):
    words = lexicon_for("en").most_frequent(PAGE_SIZE + 1)
    await tutor.store.words.put(learner.id, "en", words, "known")
    last = await tutor.words.page(learner, "known", 99)
    assert (last.words, last.number, last.pages) == ([max(words)], 1, 2)


async def test_sorting_goes_down_the_frequency_list(tutor, learner):
    shown = await tutor.words.to_sort(learner, 10)
    ranks = [lexicon_for("en").rank(word) for word in shown]
    assert ranks == sorted(ranks)
    assert learner.top < ranks[0] < ranks[-1] < learner.top + 20
    await tutor.words.sort(learner, shown, shown[:3])
    assert list(filter((await tutor.words.vocabulary(learner)).knows, shown)) == shown[:3]
    assert not set(shown) & set(await tutor.words.to_sort(learner, 10))


async def test_the_cached_vocabulary_follows_any_run_of_changes(tutor, learner):
    chance, words = random.Random(1), lexicon_for("en").most_frequent(300)
    for _ in range(30):
        for _ in range(chance.choice([1, 2, 25])):
            some = chance.sample(words[:20], 3) if chance.random() < 0.95 else words
            status = chance.choice(["known", "learning", "unknown", None])
            await tutor.store.words.put(learner.id, "en", some, status, chance.choice(["learner", "use"]))
        assert await tutor.words.vocabulary(learner) == await Words(tutor.store).vocabulary(learner)
    await tutor.learners.forget(learner)
    await tutor.words.add(learner, "harbour")
    assert (await tutor.words.vocabulary(learner)).known == {"harbour"}
