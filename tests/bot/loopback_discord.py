"""Just enough of Discord, on loopback, for `lexiboost run` to log in, sync and stay connected as a real process."""

import json
import sys
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

TOKEN = "good-token"
USER = {"id": "1234", "username": "Lexiboost", "discriminator": "0", "avatar": None, "bot": True}
APPLICATION = {"id": "1234", "name": "Lexiboost", "description": "", "icon": None, "owner": USER, "verify_key": ""}
APPLICATION |= {"bot_public": True, "bot_require_code_grant": False, "flags": 0}

LAUNCHER = """
import discord, yarl
discord.http.Route.BASE = "http://127.0.0.1:{port}"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("ws://127.0.0.1:{port}/gateway")
from lexiboost.cli import main
main()
"""


class LoopbackDiscord:
    def __init__(self):
        self.synced = []
        self.intents = None
        self.command = []

    @classmethod
    @asynccontextmanager
    async def serve(cls):
        discord = cls()
        app = web.Application()
        app.router.add_get("/users/@me", discord.user)
        app.router.add_get("/oauth2/applications/@me", discord.application)
        app.router.add_put("/applications/1234/commands", discord.sync)
        app.router.add_get("/gateway", discord.gateway)
        async with TestServer(app, host="127.0.0.1") as server:
            discord.command = [sys.executable, "-c", LAUNCHER.format(port=server.port)]
            yield discord

    async def user(self, request):
        return reply(USER) if request.headers["Authorization"] == f"Bot {TOKEN}" else reply({"code": 0}, 401)

    async def application(self, _):
        return reply(APPLICATION)

    async def sync(self, request):
        self.synced = [command["name"] for command in await request.json()]
        return reply([])

    async def gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for message in socket:
            if message.json()["op"] == 2:
                self.intents = message.json()["d"]["intents"]
            else:
                await socket.send_json({"op": 11})
        return socket


def reply(body, status=200):
    # discord.py takes a body as JSON only if its type names no character set.
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")
