import gzip
from datetime import timedelta

import pytest
from cryptography.fernet import Fernet
from redis.asyncio import Redis

from lexiboost_storage import Store
from lexiboost_storage.facts import FactRecord, StoredFact, facts_key
from lexiboost_storage.reports import report_key

LEARNER = "4242424242"
DAY = 24 * 60 * 60


def on_disk(settings):
    return b"".join(file.read_bytes() for file in settings.data_dir.rglob("*") if file.is_file())


@pytest.fixture
def url(settings):
    return f"unix://{settings.data_dir}/data.sock"


@pytest.fixture(autouse=True)
async def stored(store):
    await store.facts.renew(LEARNER)
    await store.facts.update(LEARNER, lambda _: FactRecord((StoredFact("name", "Oyunaa"),)))
    await store.reply_reports.add(LEARNER, "You are wrong, Oyunaa.")


async def test_they_are_readable_in_an_export_and_nowhere_else(settings, store, tmp_path):
    data = await store.export(LEARNER)
    assert data["facts"]["facts"][0]["text"] == "Oyunaa"
    assert [report["text"] for report in data["reported_replies"]] == ["You are wrong, Oyunaa."]
    await store.backup.save(tmp_path / "backup.gz")
    assert b"Oyunaa" not in on_disk(settings) + gzip.decompress((tmp_path / "backup.gz").read_bytes())
    assert await store.export("42424242") == {}


async def test_a_restore_brings_them_back_with_their_expiry(store, url, tmp_path):
    before = await store.export(LEARNER)
    await store.backup.save(tmp_path / "backup.gz")
    await store.forget(LEARNER)
    assert await store.reply_reports.waiting() == []
    await store.backup.restore(tmp_path / "backup.gz")
    assert await store.export(LEARNER) == before
    [report] = await store.reply_reports.waiting()
    async with Redis.from_url(url) as redis:
        days = [round(await redis.ttl(name) / DAY) for name in (facts_key(LEARNER), report_key(LEARNER, report.id))]
    assert days == [90, 30]


async def test_only_a_talk_keeps_facts_from_expiring(store, url):
    async with Redis.from_url(url) as redis:
        await redis.expire(facts_key(LEARNER), DAY)
        await store.facts.update(LEARNER, lambda record: record)
        assert 0 < await redis.ttl(facts_key(LEARNER)) <= DAY
        assert (await store.facts.renew(LEARNER)).facts
        assert round(await redis.ttl(facts_key(LEARNER)) / DAY) == 90


async def test_forgetting_reaches_those_that_were_deleted_earlier(settings, store):
    await store.facts.clear(LEARNER)
    [report] = await store.reply_reports.waiting()
    await store.reply_reports.remove(report.id)
    assert await store.export(LEARNER) == {}
    await store.forget(LEARNER)
    assert LEARNER.encode() not in on_disk(settings)


async def test_under_another_key_there_are_none(url):
    async with Store.open(url, Fernet(Fernet.generate_key()), timedelta(days=1)) as store:
        assert (await store.facts.renew(LEARNER)).facts == ()
        assert await store.reply_reports.waiting() == []
