from redis.asyncio import Redis

from lexiboost.hosting.runtime import open_store
from lexiboost.hosting.servers import redis_url
from lexiboost_storage.keys import FORMAT_VERSION, key
from lexiboost_storage.reviews import StoredCard

PERSONAL = "My son is sick today."


async def open_as_format_1(settings):
    async with redis_url(settings, "data") as url, Redis.from_url(url) as redis:
        await redis.set(key("format"), 1)
        async with open_store(settings):
            assert int(await redis.get(key("format"))) == FORMAT_VERSION


async def test_format_2_drops_what_was_written_for_phrases_that_no_dictionary_has(settings, store):
    sentences = {"ladder": "I need a ladder.", "gave up": "He gave up.", "my son is sick": PERSONAL, "rape": "A rape."}
    await store.words.put("1", "en", list(sentences), "learning")
    deck = store.reviews.deck("1", "en")
    await deck.refit(await store.words.revision("1", "en"), "stamp", 1, list(sentences), [])
    for target, sentence in sentences.items():
        await store.bank.add("en", target, "medium", sentence)
        await store.bank.report("en", sentence)
        await deck.add_card(StoredCard(target, target, sentence, 0, 1, [0], 0, 0))
    await store.bank.settle("en", "A rape.", ban=True)
    await open_as_format_1(settings)

    assert [target for target in sentences if await store.bank.find("en", target, "medium")] == ["ladder", "gave up"]
    assert {sentence for _, sentence in await store.bank.reported(10)} == {"I need a ladder.", "He gave up."}
    assert await store.bank.is_banned("en", "A rape.")
    assert {card.word for card in await deck.cards()} == {"ladder", "gave up"}
    assert (await store.words.counts("1", "en"))["learning"] == len(sentences)
    assert PERSONAL.encode() not in b"".join(file.read_bytes() for file in settings.data_dir.rglob("*.aof"))


async def test_a_sentence_that_format_1_banked_is_screened_before_it_is_served(text_worker, settings, tutor, learner):
    fine, hateful = "A foreigner comes from another country.", "Every foreigner is a bad person and must go away."
    for sentence in (fine, hateful):
        await tutor.store.bank.add("en", "foreigner", "medium", sentence)
    await open_as_format_1(settings)
    assert (await tutor.examples.write(learner, "foreigner")).sentence.text == fine
    assert await tutor.store.bank.find("en", "foreigner", "medium") == [fine]
    assert not await tutor.store.bank.is_unscreened("en", fine)
