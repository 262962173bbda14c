"""Lexiboost inside someone else's bot."""

import ast
import subprocess
import sys
from pathlib import Path

import discord
import pytest
from discord.ext import commands

import lexiboost_cogs
from lexiboost.hosting.host import only_bot
from lexiboost.settings import Settings
from tests.cogs.simulation import answers, simulate, upload


class Host(commands.Bot):
    def __init__(self, tutor=None):
        super().__init__("!", intents=discord.Intents.default())
        self.lexiboost_tutor = tutor
        self.failures = []

        @self.tree.error
        async def on_error(interaction, error):
            self.failures.append(error)

        @self.command()
        async def ping(context):
            await context.send("pong")

    def add_own(self, name):
        @self.tree.command(name=name)
        async def own(interaction: discord.Interaction):
            await interaction.response.send_message(f"The host's {name}")

    async def setup_hook(self):
        self.add_own("level")
        await self.load_extension("lexiboost_cogs")
        self.add_own("help")
        await self.tree.sync()

    def names(self):
        return {command.name for command in self.tree.get_commands()}


@pytest.fixture
def settings(request, queue_url):
    return Settings(queue_url=queue_url, workers=(), **getattr(request, "param", {}))


@pytest.fixture
async def env(tutor):
    async with simulate(Host(tutor)) as env:
        yield env
        # simcord ends only the tasks that the bot began, and not those of an extension that a test loaded.
        if env.bot.extensions:
            await env.bot.unload_extension("lexiboost_cogs")


async def test_the_host_keeps_its_commands_its_syncing_and_its_errors(env, mia, general):
    for name in ("help", "level"):
        assert (await mia.slash(general, name)).response.content == f"The host's {name}"
    assert "A1" in (await mia.slash(general, "lexiboost-level")).response.content
    assert "`/lexiboost-level`" in (await mia.slash(general, "lexiboost")).response.content
    assert "Choose a level" in (await mia.slash(general, "lexiboost-level", level="Z9")).response.content
    assert not env.bot.failures
    assert sum(request.method == "PUT" for request in env.http_requests) == 1


async def test_the_hosts_prefix_commands_are_no_conversation(mia):
    await mia.send_dm("!ping")
    assert [message.content for message in mia.user.dm_channel.history()] == ["!ping", "pong"]


async def test_it_unloads_without_a_trace_and_loads_again(env, mia):
    names = env.bot.names()
    await env.bot.unload_extension("lexiboost_cogs")
    assert env.bot.names() == {"help", "level"}
    assert not env.bot.cogs
    assert not answers(mia.user.dm_channel, await mia.send_dm("Hello?"))
    await env.bot.load_extension("lexiboost_cogs")
    assert env.bot.names() == names
    assert (
        len(answers(mia.user.dm_channel, await mia.send_dm(**upload(env, mia.user.dm_channel, "cat.png", b"PNG")))) == 1
    )


async def test_it_opens_its_own_tutor_and_leaves_it(monkeypatch):
    monkeypatch.setenv("LEXIBOOST_WORKERS", "none")
    async with Host() as host:
        await host.load_extension("lexiboost_cogs")
        await host.get_cog("Lexiboost examples").tutor.store.ping()
        await host.reload_extension("lexiboost_cogs")
        assert "example" in host.names()
    with only_bot(Settings()):
        assert not list(Settings().data_dir.glob("*.sock"))


@pytest.mark.parametrize("settings", [{"disabled_commands": "example"}], indirect=True)
async def test_unloading_leaves_the_hosts_command_whose_name_we_gave_up(env):
    env.bot.add_own("example")
    await env.bot.unload_extension("lexiboost_cogs")
    assert env.bot.names() == {"example", "help", "level"}


@pytest.mark.parametrize(("types", "expected"), [([], [0]), (["0"], [0]), (["0", "1"], [0, 1])])
async def test_commands_show_in_every_context_for_the_installs_that_the_application_has(env, types, expected):
    await env.bot.unload_extension("lexiboost_cogs")
    env.bot.application._integration_types_config = {name: {} for name in types}
    await env.bot.load_extension("lexiboost_cogs")
    synced = {command.name: command.to_dict(env.bot.tree) for command in env.bot.tree.get_commands()}
    for name in ("Transcribe", "Can I read this?", "example", "vocab"):
        assert (synced[name]["contexts"], synced[name]["integration_types"]) == ([0, 1, 2], expected)
    assert (synced["autotranscribe"]["contexts"], synced["autotranscribe"]["integration_types"]) == ([0], [0])
    assert synced["level"]["contexts"] is None  # The host's own.


def test_the_cogs_reach_neither_the_store_nor_the_queue():
    sources = Path(lexiboost_cogs.__file__).parent.rglob("*.py")
    nodes = [node for source in sources for node in ast.walk(ast.parse(source.read_text("utf-8")))]
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert "tutor" in attributes
    assert not attributes & {"store", "queue"}


async def test_a_host_with_no_room_for_menus(tutor):
    async def callback(interaction: discord.Interaction, message: discord.Message): ...

    async with Host(tutor) as host:
        for number in range(5):
            host.tree.context_menu(name=f"Menu {number}")(callback)
        await host.load_extension("lexiboost_cogs")
        assert "example" in host.names()
        assert "Transcribe" not in host.names()


@pytest.mark.parametrize("settings", [{"disabled_commands": "/Example, vocab.import can-i-read-this"}], indirect=True)
async def test_single_commands_can_be_switched_off(env, mia, general):
    available = mia.available_commands(general)
    assert "vocab add" in available
    assert not {"example", "vocab import"} & set(available)
    assert "Can I read this?" not in env.bot.names()
    assert "/example" not in (await mia.slash(general, "lexiboost")).response.content


@pytest.mark.parametrize("settings", [{"disabled_commands": "exampel"}], indirect=True)
async def test_a_wrong_name_among_the_disabled_is_pointed_out(env, caplog):
    assert any("has exampel" in record.getMessage() for record in caplog.get_records("setup"))


@pytest.mark.parametrize("settings", [{"direct_messages": False}], indirect=True)
async def test_dms_can_be_switched_off(env, mia):
    assert not answers(mia.user.dm_channel, await mia.send_dm("Hello?"))
    assert "chat" not in env.bot.names()


@pytest.mark.parametrize("settings", [{"allowed_servers": "4194304"}], indirect=True)
async def test_only_allowed_servers_and_their_members_are_served(env, mia, general):
    home = env.create_guild("home", id=4194304)
    sam = home.add_member(env.create_user("sam"))
    assert "Your level" in (await sam.slash(home.create_text_channel("hall"), "lexiboost-level")).response.content
    assert "Your level" in (await sam.user.slash("lexiboost-level")).response.content
    assert "not work in this server" in (await mia.slash(general, "lexiboost-level")).response.content
    assert "my own servers" in answers(mia.user.dm_channel, await mia.send_dm("Hello?"))[0].content


def test_it_loads_no_model_library():
    heavy = "{'torch', 'transformers', 'onnxruntime', 'ctranslate2', 'matplotlib'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", f"import sys, lexiboost_cogs; assert not {heavy}"], check=True)
