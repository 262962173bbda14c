import json
import time
from dataclasses import replace

from cryptography.fernet import Fernet

from lexiboost_jobs.text import Edit, Scene
from lexiboost_storage.conversations import Conversation
from lexiboost_storage.mistakes import MISTAKE_LIFETIME, StoredMistake
from lexiboost_storage.sealing import Sealer

EDIT = Edit(2, 6, "went", "tense", "It is past.", is_sure=True)
MISTAKE = StoredMistake("en", "I goed to Ulaanbaatar.", (EDIT,))


async def test_a_mistake_is_encrypted_exported_backed_up_and_forgotten(settings, store, tmp_path):
    await store.mistakes.change("1", lambda kept: [MISTAKE])
    on_disk = b"".join(file.read_bytes() for file in settings.data_dir.rglob("*.aof"))
    assert (b"mistakes" in on_disk, b"Ulaanbaatar" in on_disk) == (True, False)
    assert (await store.export("1"))["mistakes"][0]["sentence"] == MISTAKE.sentence
    await store.backup.save(tmp_path / "backup.gz")
    await store.forget("1")
    assert not await store.export("1")
    await store.backup.restore(tmp_path / "backup.gz")
    assert await store.mistakes.get("1") == [MISTAKE]


async def test_an_old_mistake_goes_while_a_new_one_stays(store):
    old = replace(MISTAKE, made=time.time() - MISTAKE_LIFETIME.total_seconds() - 1)
    await store.mistakes.change("1", lambda kept: [old, MISTAKE])
    assert await store.mistakes.get("1") == [MISTAKE]


async def test_no_mistake_is_kept_from_a_conversation_that_is_gone(store):
    assert not await store.mistakes.change("1", lambda kept: [MISTAKE], from_slot="main")
    assert not await store.export("1")


def test_stored_edits_and_scenes_still_open():
    """Their classes belong to the jobs, where a field could be renamed with no thought of the store."""
    edit = {"start": 2, "end": 6, "new": "went", "kind": "tense", "why": "It is past.", "is_sure": True}
    turn = {"speaker": "learner", "text": "I goed.", "check": {"edits": [edit]}}
    turns = [turn, *({"speaker": "tutor", "text": "OK.", "request": asked} for asked in ("feedback", "no corrections"))]
    cipher = Fernet(Fernet.generate_key())
    sealed = cipher.encrypt(json.dumps({"turns": turns, "scene": {"tutor": "a", "learner": "b", "goal": "c"}}).encode())
    conversation = Sealer(cipher, Conversation).unseal(sealed)
    assert (conversation.turns[0].check.edits, conversation.scene) == ((EDIT,), Scene("a", "b", "c"))
