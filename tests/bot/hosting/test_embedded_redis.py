import os
import signal
import tempfile

import pytest
from redis import Redis

from lexiboost.errors import SetupError
from lexiboost.hosting import redis_program
from lexiboost.hosting.embedded_redis import EmbeddedRedis
from lexiboost.hosting.runtime import open_queue
from lexiboost.hosting.servers import redis_url
from lexiboost.settings import Settings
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


def test_a_locale_that_is_not_installed(tmp_path, monkeypatch):
    """Only Redis 7 and later refuse to start, so the server's environment is checked too."""
    for name in ("LANG", "LC_COLLATE", "LC_ALL"):
        monkeypatch.setenv(name, "xx_YY.UTF-8")
    program = tmp_path / "redis-server"
    program.write_text(f'#!/bin/sh\necho "$LC_ALL" > locale\nexec "{redis_program._candidates()[0]}" "$@"\n')
    program.chmod(0o700)
    monkeypatch.setattr(redis_program, "_candidates", lambda: [program])
    with EmbeddedRedis(tmp_path / "data", "data"):
        assert (tmp_path / "data" / "locale").read_text() == "C\n"


@pytest.mark.timeout(60)
def test_a_long_path_and_a_long_tmpdir(tmp_path, monkeypatch):
    (temporary := tmp_path / ("t" * 120)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    with EmbeddedRedis(tmp_path / ("d" * 120), "data") as server:
        assert Redis.from_url(server.url).ping()


async def test_no_file_of_an_interrupted_rewrite_outlives_a_start(tmp_path):
    folder = tmp_path / "data"
    with EmbeddedRedis(folder, "data") as server:
        (folder / "temp-notes.txt").write_text("The host's own file.")
        redis = Redis.from_url(server.url)
        redis.set("learner", "secret words")
        redis.config_set("rdb-key-save-delay", 500_000)
        redis.bgrewriteaof()
        await eventually(lambda: list(folder.glob("temp-rewriteaof-*")))
        # The child that writes the file lives on for a while.
        os.kill(redis.info()["process_id"], signal.SIGKILL)
        server.ensure_running()
        assert Redis.from_url(server.url).get("learner") == b"secret words"
        assert [file.name for file in folder.rglob("temp-*")] == ["temp-notes.txt"]


async def test_jobs_stay_off_an_outside_server_for_data(tmp_path):
    with EmbeddedRedis(tmp_path / "outside", "data") as outside:
        async with open_queue(Settings(redis_url=outside.url)) as (_, url):
            assert url != outside.url
            assert Redis.from_url(url).config_get("appendonly") == {"appendonly": "no"}
        assert not Redis.from_url(outside.url).keys()


def test_without_a_server_the_queue_names_its_own_setting(tmp_path, monkeypatch):
    monkeypatch.setattr(redis_program, "_candidates", list)
    with pytest.raises(SetupError, match="LEXIBOOST_QUEUE_URL"), EmbeddedRedis(tmp_path, "queue"):
        pass


def test_files_of_redis_7_are_never_taken_for_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "written-by").touch()
    (tmp_path / "appendonlydir").mkdir()
    monkeypatch.setattr(redis_program, "_identify", lambda path: redis_program.RedisProgram(path, "redis", (6, 2)))
    with pytest.raises(SetupError, match=r"redis 7\.0"), EmbeddedRedis(tmp_path, "data"):
        pass
