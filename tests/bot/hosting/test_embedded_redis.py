import os
import signal

import pytest
from redis import Redis

from lexiboost.errors import SetupError
from lexiboost.hosting import redis_program
from lexiboost.hosting.embedded_redis import EmbeddedRedis
from lexiboost.hosting.servers import redis_url
from tests.processes import eventually


def test_the_last_user_stops_the_server(tmp_path):
    first, second = EmbeddedRedis(tmp_path / "data", "data"), EmbeddedRedis(tmp_path / "data", "data")
    first.__enter__()
    with second:
        Redis.from_url(first.url).set("shared", 1)
        first.__exit__()
        assert Redis.from_url(second.url).get("shared") == b"1"
    assert not second.is_running()


def test_a_long_path_with_odd_characters(tmp_path):
    for folder in (tmp_path / ("été #1? 100% " * 10), tmp_path / "é #?%"):
        with EmbeddedRedis(folder, "data") as server:
            assert Redis.from_url(server.url).ping()


def test_the_queue_is_private_and_never_on_disk(tmp_path):
    with EmbeddedRedis(tmp_path / "data", "queue") as server:
        redis = Redis.from_url(server.url)
        redis.set("job", "audio bytes")
        assert redis.info()["tcp_port"] == 0
    assert (tmp_path / "data").stat().st_mode & 0o077 == 0
    assert not any(b"audio bytes" in file.read_bytes() for file in (tmp_path / "data").iterdir())


async def test_a_killed_server_comes_back_with_every_confirmed_write(settings):
    async with redis_url(settings, "data") as url:
        redis = Redis.from_url(url)
        victim = redis.info()["process_id"]
        redis.set("word", "ladder")
        os.kill(victim, signal.SIGKILL)

        def is_back():
            try:
                return redis.info()["process_id"] != victim and redis.get("word")
            except Exception:
                return False

        assert await eventually(is_back) == b"ladder"


def test_files_of_a_newer_server_are_not_opened(tmp_path):
    (tmp_path / "written-by").write_text("redis 99.0")
    with pytest.raises(SetupError, match=r"written by redis 99\.0"), EmbeddedRedis(tmp_path, "data"):
        pass


def test_without_a_server_the_package_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(redis_program, "_candidates", list)
    with pytest.raises(SetupError, match="install redis"), EmbeddedRedis(tmp_path, "data"):
        pass
