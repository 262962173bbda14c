import asyncio
from datetime import timedelta

import pytest
from cryptography.fernet import Fernet
from hypothesis import given
from hypothesis import strategies as st
from redis.asyncio import Redis

from lexiboost.errors import SetupError
from lexiboost.hosting.runtime import open_store
from lexiboost_storage import Store
from lexiboost_storage.conversations import KEPT_TURNS, Conversation, StoredTurn
from lexiboost_storage.inbox import Unanswered
from lexiboost_storage.keys import key
from lexiboost_storage.migrations import FORMAT_VERSION

SECRET = Conversation(topic="my divorce", turns=(StoredTurn("learner", "I live in Ulaanbaatar"),))


def on_disk(settings):
    return b"".join(file.read_bytes() for file in settings.data_dir.rglob("*") if file.is_file())


def url_of(settings):
    return f"unix://{settings.data_dir}/data.sock"


@given(st.lists(st.text(), min_size=1, max_size=3), st.lists(st.text(), min_size=1, max_size=3))
def test_different_parts_never_make_one_key_or_a_pattern(parts, others):
    assert (key(*parts) == key(*others)) == (parts == others)
    assert not set(key(*parts)) & set("*?[]\\")


async def test_data_outlives_the_server(settings):
    async with open_store(settings) as store:
        await store.profiles.set_level("1", "en", 700)
        await store.conversations.save("1", SECRET)
    async with open_store(settings) as store:
        assert (await store.profiles.get("1")).levels == {"en": 700}
        assert await store.conversations.get("1") == SECRET


async def test_a_conversation_is_unreadable_on_disk(settings, store):
    await store.conversations.save("1", SECRET)
    assert b"conversation" in on_disk(settings)
    assert b"Ulaanbaatar" not in on_disk(settings)
    assert b"divorce" not in on_disk(settings)
    assert settings.key_file.stat().st_mode & 0o077 == 0


async def test_a_lost_key_costs_only_the_conversation(settings):
    async with open_store(settings) as store:
        await store.words.put("1", "en", ["ladder"], "known")
        await store.conversations.save("1", SECRET)
    settings.key_file.unlink()
    async with open_store(settings) as store:
        assert (await store.conversations.get("1")).turns == ()
        assert (await store.words.all("1", "en"))["known"] == ["ladder"]


async def test_a_conversation_expires(settings, store):
    async with Store.open(url_of(settings), Fernet(Fernet.generate_key()), timedelta(seconds=0.05)) as brief:
        await brief.conversations.save("1", SECRET)
        await asyncio.sleep(0.1)
        assert await brief.export("1") == {}


async def test_old_turns_go_even_while_the_talk_goes_on(store):
    recent = tuple(StoredTurn("learner", str(number)) for number in range(KEPT_TURNS + 5))
    await store.conversations.save("1", Conversation(turns=recent))
    await store.conversations.save("2", Conversation(turns=(StoredTurn("learner", "long ago", time=0), recent[0])))
    long, stale = await store.conversations.get("1"), await store.conversations.get("2")
    assert (long.turns, long.earlier_turns) == (recent[5:], 5)
    assert (stale.turns, stale.earlier_turns) == (recent[:1], 1)


async def test_forgetting_erases_one_learner_from_the_files_too(settings, store):
    for learner, word in [("4242424242", "xylophone"), ("42424242", "ladder")]:
        await store.words.put(learner, "en", [word], "known")
        await store.profiles.set_level(learner, "en", 700)
        await store.seen.add(learner, "en", word, f"A {word}.")
        await store.conversations.save(learner, SECRET)
        await store.inbox.add(Unanswered(len(word), 7, learner))
    other = await store.export("42424242")
    assert b"xylophone" in on_disk(settings)

    await store.forget("4242424242")

    assert await store.export("4242424242") == {}
    assert b"xylophone" not in on_disk(settings)
    assert b"4242424242" not in on_disk(settings)
    assert await store.export("42424242") == other


async def test_an_export_is_readable(store):
    await store.words.put("1", "en", ["ladder"], "known")
    await store.conversations.save("1", SECRET)
    data = await store.export("1")
    assert "ladder" in data["en:words:known"]
    assert data["conversation:main"]["turns"][0]["text"] == "I live in Ulaanbaatar"


async def test_data_from_a_later_release_is_left_alone(settings, store):
    async with Redis.from_url(url_of(settings)) as redis:
        assert await redis.getset("lexiboost:format", 99) == str(FORMAT_VERSION).encode()
    with pytest.raises(SetupError, match="newer Lexiboost"):
        async with open_store(settings):
            pass


async def test_a_banned_sentence_never_comes_back(store):
    await store.bank.add("en", "cat", "medium", "The cat is bad.")
    await store.bank.add("en", "cat", "medium", "The cat is good.")
    await store.bank.report("en", "The cat is bad.")
    assert await store.bank.reported(10) == [("en", "The cat is bad.")]
    await store.bank.settle("en", "The cat is bad.", ban=True)
    await store.bank.add("en", "cat", "medium", "The cat is bad.")
    assert await store.bank.find("en", "cat", "medium") == ["The cat is good."]
    assert await store.bank.reported(10) == []
