import io
import json
import zipfile

import discord

from tests.cogs.simulation import post, voice
from tests.voices import speak


async def test_mydata_and_forget(mia, general, tutor):
    await mia.slash(general, "vocab add", words="harvest")
    data = (await mia.slash(general, "mydata")).response
    assert data.ephemeral
    assert "harvest" in json.dumps(json.loads(await data.attachments[0].read()))

    await mia.click((await mia.slash(general, "forget")).response, label="No")
    assert await tutor.store.export(str(mia.id))
    await mia.click((await mia.slash(general, "forget")).response, label="Yes, forget me")
    assert (await mia.slash(general, "mydata")).response.content == "I keep nothing about you."


async def test_a_voice_message_in_hand_is_forgotten_too(env, mia, tutor, text_worker, speech_worker):
    question = (await mia.user.slash("forget")).response
    post(env, mia, mia.user.dm_channel, **voice(env, mia.user.dm_channel, speak("We go to the park every morning.")))
    await mia.user.click(question, label="Yes, forget me")
    assert not await tutor.store.export(str(mia.id))


async def test_data_past_discords_limit_comes_zipped(mia, tutor, monkeypatch):
    await tutor.store.words.put(str(mia.id), "en", [f"word{number}" for number in range(2000)], "known")
    monkeypatch.setattr(discord.Interaction, "filesize_limit", property(lambda _: 30_000, lambda *_: None))
    [file] = (await mia.user.slash("mydata")).response.attachments
    assert b"word1999" in zipfile.ZipFile(io.BytesIO(await file.read())).read("my-data.json")
