import asyncio
import time

from lexiboost_storage.words import LastImport, Record

WHOSE = ("1", "en")


async def test_a_word_is_on_one_list_of_one_learner_and_language(store):
    assert await store.words.put(*WHOSE, ["dog", "cat"], "learning") == ["dog", "cat"]
    assert await store.words.put(*WHOSE, ["dog"], "known") == ["dog"]
    assert await store.words.put(*WHOSE, ["dog"], "known") == []
    assert await store.words.all(*WHOSE) == {"known": ["dog"], "learning": ["cat"], "unknown": []}
    assert await store.words.revision("1", "es") is await store.words.revision("2", "en") is None
    await store.words.put(*WHOSE, ["dog"], None)
    assert list(await store.words.records(*WHOSE, ["dog", "cat"])) == ["cat"]


async def test_what_the_learner_set_is_not_changed_by_use(store):
    await store.words.put(*WHOSE, ["cat"], "learning", "question")
    await store.words.put(*WHOSE, ["dog"], "learning")
    assert await store.words.put(*WHOSE, ["dog", "cat"], "known", "use") == ["cat"]
    assert list(await store.words.since(*WHOSE, "learning")) == ["dog"]
    assert 0 <= time.time() - (await store.words.since(*WHOSE, "known"))["cat"] < 600


async def test_prefixes_with_accents(store):
    await store.words.put(*WHOSE, ["café", "cafés", "cage"], "known")
    assert await store.words.starting_with(*WHOSE, "caf", 5) == ["café", "cafés"]


async def many_records(store, count=2500):
    snapshot = await store.words.snapshot(*WHOSE)
    snapshot.records.update({f"word{number}": Record("known", "import", 1) for number in range(count)})
    return snapshot


async def test_a_replacement_is_whole_and_leaves_no_draft(store):
    await store.words.put(*WHOSE, ["dog"], "known")
    snapshot = await many_records(store)
    last = LastImport("id", {"word0": None, "word1": Record("learning", "use", 5)})
    assert await store.words.replace(*WHOSE, snapshot, last)
    assert (await store.words.all(*WHOSE))["known"] == sorted(snapshot.records)
    assert await store.words.last_import(*WHOSE) == last
    assert list(await store.words.since(*WHOSE, "known")) == ["dog"]
    assert not [name for name in await store.export("1") if "draft" in name]
    assert {await store._redis.ttl(name) for name in await store._redis.keys("*:en:*")} == {-1}


async def test_a_replacement_does_not_overwrite_a_change(store):
    snapshot = await many_records(store)
    await store.words.put(*WHOSE, ["dog"], "known")
    assert not await store.words.replace(*WHOSE, snapshot, None)
    assert (await store.words.all(*WHOSE))["known"] == ["dog"]


async def test_others_are_served_during_a_replacement_and_never_see_part_of_it(store):
    replacing = asyncio.create_task(store.words.replace(*WHOSE, await many_records(store, 10_000), None))
    seen = []
    while not replacing.done():
        seen.append((await store.words.counts(*WHOSE))["known"])
    assert replacing.result()
    assert set(seen) <= {0, 10_000}
    assert seen.count(0) > 5


async def test_a_message_counts_once_even_after_others(store):
    for message in ("1", "1", "2"):
        assert await store.uses.count_turn(*WHOSE, message, {f"word{message}": 1}) == []
    assert await store.uses.count_turn(*WHOSE, "1", {"word1": 1}) == []
    assert await store.uses.count_turn(*WHOSE, "3", {"word1": 1}) == ["word1"]
    assert await store.uses.page(*WHOSE, 0, 10) == ["word1"]
