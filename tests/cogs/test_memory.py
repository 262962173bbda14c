from lexiboost_cogs.views.readback import Shown
from lexiboost_jobs.text import Fact
from tests.cogs.simulation import controls, restart


async def test_the_first_fact_is_announced_in_small_print(mia, turns, text_worker, reply_jobs):
    reply_jobs.finds = {"I am Mia.": [Fact("name", "Mia")], "I like tea.": [Fact("interest", "tea")]}
    await mia.send_dm("I am Mia.")
    first = mia.user.dm_channel.last_message
    assert "`/memory`" in first.content.partition("\n-# ")[2]
    assert [Shown(first.content).multiline_text] == await turns(mia, "tutor")
    await mia.send_dm("I like tea.")
    assert "/memory" not in mia.user.dm_channel.last_message.content
    shown = (await mia.user.click(first, label="What I remember")).response
    assert Shown(shown.content).lines[1:] == ["Your name: Mia", "You like: tea"]


async def test_a_name_that_the_worker_finds_outlasts_the_talk(mia, text_worker):
    await mia.send_dm("My name is Mia.")
    assert "`/memory`" in mia.user.dm_channel.last_message.content
    await mia.user.slash("chat")
    assert "Your name: Mia" in Shown((await mia.user.slash("memory")).response.content).lines


async def test_facts_are_seen_in_private_and_deleted_after_a_restart(env, mia, general, tutor):
    learner = await tutor.learners.get(mia.id)
    facts = [Fact("goal", "x" * 150), Fact("interest", "**@everyone**\n# <@1>"), Fact("name", "Mia")]
    await tutor.memory.keep(learner, await tutor.memory.recall(learner), facts, None)
    shown = (await mia.slash(general, "memory")).response
    assert shown.ephemeral
    assert r"**You like:** \*\*\@everyone\*\* \# \<\@1\>" in shown.content.split("\n")
    await restart(env)

    name, *_ = controls(shown)["Forget one thing"].options
    await mia.select(shown, [name.value])
    assert ("Mia" in shown.content, "everyone" in shown.content) == (False, True)
    await mia.click(shown, label="Forget all this")
    assert "I remember nothing" in shown.content
    assert "facts" not in await tutor.store.export(learner.id)


async def test_even_a_blocked_learner_can_switch_memory_off_and_on(mia, tutor):
    await tutor.moderation.set_blocked(mia.id, True)
    shown = (await mia.user.slash("memory", switch="off")).response
    assert not await tutor.store.facts.is_on(str(mia.id))
    await mia.user.click(shown, label="Turn memory on")
    assert await tutor.store.facts.is_on(str(mia.id))
    assert list(controls(shown)) == ["Turn memory off"]
