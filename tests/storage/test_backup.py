import gzip

import pytest

from lexiboost_storage.backup import BadBackup
from lexiboost_storage.conversations import Conversation, StoredTurn


@pytest.fixture
async def saved(store, tmp_path):
    await store.words.put("1", "es", ["año", "dar a luz"], "learning")
    await store.profiles.set_level("1", "es", 700)
    await store.conversations.save("1", Conversation(turns=(StoredTurn("learner", "Vivo en Cuenca"),)))
    await store.community.set_blocked("1", True)
    await store.backup.save(tmp_path / "backup.gz")
    return tmp_path / "backup.gz"


async def test_a_restore_brings_back_exactly_what_was_saved(store, saved):
    before = await store.export("1")
    await store.forget("1")
    await store.profiles.set_level("2", "en", 500)
    await store.backup.restore(saved)
    assert await store.export("1") == before
    assert await store.export("2") == {}


async def test_a_backup_is_private_and_its_conversations_stay_encrypted(saved):
    assert saved.stat().st_mode & 0o077 == 0
    assert b"Cuenca" not in gzip.decompress(saved.read_bytes())


@pytest.mark.parametrize("spoil", [lambda whole: whole[:-20], lambda _: b"words", lambda _: b""])
async def test_a_broken_backup_changes_nothing(store, saved, spoil):
    before = await store.export("1")
    saved.write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(BadBackup, match="not a whole"):
        await store.backup.restore(saved)
    assert await store.export("1") == before
