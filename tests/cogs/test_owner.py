import pytest

from tests.cogs.simulation import answers, said

RUDE, FINE = "My umbrella is *not* good.", "She left her umbrella at home today."


@pytest.fixture
def owner(env):
    user = env.create_user("owner")
    env.bot.owner_id = user.id
    return user


async def test_only_the_owner(owner, mia, general, tutor):
    assert "status" not in mia.available_commands(general)
    for command, options in [("status", {}), ("owner reports", {}), ("owner block", {"user": mia.user})]:
        assert "only for the owner" in (await mia.user.slash(command, **options)).response.content
    assert not await tutor.store.community.is_blocked(str(mia.id))


async def test_status(owner, text_worker):
    assert "**Text:** 1 worker, 0 running, 0 waiting" in (await owner.slash("status")).response.content


async def test_a_blocked_user_can_only_see_and_erase_their_data(owner, mia):
    button = (await mia.user.slash("level")).response
    await owner.slash("owner block", user=mia.user)
    assert "cannot use" in (await mia.user.slash("level")).response.content
    assert "cannot use" in (await mia.user.select(button, ["C2"])).followups[0].content
    assert [len(answers(mia.user.dm_channel, await mia.send_dm("Hi"))) for _ in range(2)] == [1, 0]
    assert (await mia.user.slash("mydata")).response.attachments
    await owner.slash("owner unblock", user=mia.user)
    assert "A1" in (await mia.user.slash("level")).response.content


@pytest.mark.parametrize(("verdict", "left"), [("Remove it", [FINE]), ("Keep it", [RUDE, FINE])])
async def test_a_reported_sentence(owner, mia, tutor, bank, verdict, left):
    await bank("umbrella", RUDE, FINE)
    await mia.user.click((await mia.user.slash("example", word="umbrella")).response, label="Report")
    report = (await owner.slash("owner reports")).response
    assert said(report.content) == RUDE
    await owner.click(report, label=verdict)
    assert report.content == "No reported sentence is waiting."
    assert await tutor.store.bank.find("en", "umbrella", "medium") == left
