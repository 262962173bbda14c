import asyncio

import pytest

from lexiboost.tutor.session import MAX_WAITING, TERMINAL_LEARNER, Gate, TooFast


async def test_a_flood_waits_in_order_behind_itself_alone():
    gate, release, order = Gate(100), asyncio.Event(), []

    async def ask(learner, name):
        async with gate.request(learner):
            order.append(name)
            if learner == "flood":
                await release.wait()

    flood = [asyncio.create_task(ask("flood", number)) for number in range(MAX_WAITING)]
    await asyncio.sleep(0)
    with pytest.raises(TooFast):
        await ask("flood", "one too many")
    await ask("other", "other")
    release.set()
    await asyncio.gather(*flood)
    assert order == [0, "other", *range(1, MAX_WAITING)]


def test_the_rate_is_for_each_learner_and_each_minute(monkeypatch):
    gate, now = Gate(2), [0.0]
    monkeypatch.setattr("lexiboost.tutor.session.time.monotonic", lambda: now[0])
    for learner in ["1", "1", "2", *[TERMINAL_LEARNER] * 5]:
        gate.count(learner)
    with pytest.raises(TooFast):
        gate.count("1")
    now[0] = 61
    gate.count("1")
