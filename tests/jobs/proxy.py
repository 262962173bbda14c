"""A loopback proxy in front of the test's own Redis, whose connections a test can cut."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from urllib.parse import unquote, urlsplit


class Proxy:
    def __init__(self, socket_path):
        self.url = ""
        self.cuts = 0
        self._socket_path = socket_path
        self._writers = set()
        self._cuts_at = None
        self._outage = self._back_at = 0

    def cut_at(self, test, outage=0):
        """Lose the next data, in either direction, that passes the test. Every connection drops with it."""
        self._cuts_at, self._outage = test, outage

    def drop_connections(self):
        while self._writers:
            self._writers.pop().transport.abort()

    async def connect(self, reader, writer):
        with suppress(OSError):
            if time.monotonic() >= self._back_at:
                from_redis, to_redis = await asyncio.open_unix_connection(self._socket_path)
                self._writers |= {writer, to_redis}
                await asyncio.gather(self._relay(reader, to_redis), self._relay(from_redis, writer))
        writer.close()

    async def _relay(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                if self._cuts_at and self._cuts_at(data):
                    self._cuts_at, self._back_at = None, time.monotonic() + self._outage
                    self.cuts += 1
                    self.drop_connections()
                    break
                writer.write(data)
                await writer.drain()
        writer.close()


@asynccontextmanager
async def proxy_to(redis_url):
    proxy = Proxy(unquote(urlsplit(redis_url).path))
    async with await asyncio.start_server(proxy.connect, "127.0.0.1", 0) as listener:
        proxy.url = f"redis://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        try:
            yield proxy
        finally:
            proxy.drop_connections()
