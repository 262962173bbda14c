import asyncio

import pytest

from lexiboost.settings import Settings
from tests.processes import json_lines, lexiboost


@pytest.fixture
def settings():
    """The commands find the queue of `script` in the data folder."""
    return Settings(workers=())


async def run(*arguments, **options):
    """The worker is in this process, and must go on meanwhile."""
    return await asyncio.to_thread(lexiboost, *arguments, **options)


async def test_a_role_play_keeps_to_one_line_a_turn_and_its_mistakes_come_back(script):
    script.replies = {"Bye": {"completes_scene": True}}
    chat = await run("chat", "--topic", "Train Station", "--json", typed="I goed far.\nBye\n/finish\n")
    opening, reply, last, finish = json_lines(chat)
    assert ("ticket" in opening["scene"]["goal"], "feedback" in reply) == (True, False)
    assert "I [-goed-]{+went+} far" in chat.stderr
    assert last["feedback"] == finish["feedback"]
    assert [fix["new"] for fix in last["feedback"]["mistakes"]] == ["went"]

    card, hinted, outcome, end = json_lines(await run("review", "--json", typed="?\nwent\n"))
    assert (card["card"], card["hint"], hinted["hint"]) == ("I goed far.", "", "Look at “goed”.")
    assert (outcome["verdict"], outcome["sentence"], end["next_in_days"]) == ("right", "I went far.", 1)


async def test_check_lists_its_edits_and_the_setting_is_stored(script):
    [line] = json_lines(await run("check", "I have dog.", "--json"))
    [edit] = line["edits"]
    assert (edit["old"], edit["new"], edit["why"]) == ("have dog", "have a dog", 'We need "a" here.')
    assert json_lines(await run("corrections", "OFF", "--json"))[0]["corrections"] == "off"
    assert "went" not in (await run("chat", typed="I goed far.\n")).stdout
