import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from redis.exceptions import RedisError

from lexiboost.hosting.runtime import open_store
from tests.processes import eventually, lexiboost


@dataclass
class SmallDisk:
    folder: Path
    """Where this process sees it."""
    enter: list[str]
    """Runs a command that sees it at `disk`."""

    def fill(self):
        with suppress(OSError):
            (self.folder / "filler").write_bytes(bytes(shutil.disk_usage(self.folder).total))

    def free(self):
        (self.folder / "filler").unlink()


@pytest.fixture
def disk(tmp_path, monkeypatch):
    """A real file system of 2 MB, mounted where only this test sees it."""
    (mount_point := tmp_path / "disk").mkdir()
    monkeypatch.setenv("LEXIBOOST_DATA_DIR", str(mount_point / "data"))
    script = "unshare -rm sh -c 'mount -t tmpfs -o size=2m none disk && echo $$ && cat'"
    with subprocess.Popen(script, shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        if not (pid := holder.stdout.readline().strip()):
            pytest.skip("This machine allows no private mount.")
        enter = ["nsenter", "--target", pid, "--user", "--mount", "--preserve-credentials"]
        yield SmallDisk(Path(f"/proc/{pid}/root{mount_point}"), enter)


async def test_the_store_says_that_the_disk_is_full_and_recovers(disk, settings, caplog):
    async with open_store(settings.model_copy(update={"data_dir": disk.folder / "data"})) as store:
        await store.words.put("1", "en", ["ladder"], "known")
        disk.fill()
        with pytest.raises(RedisError):
            await store.seen.add("1", "en", "ladder", "long " * 10_000)
        await eventually(lambda: "is full" in caplog.text, 20)
        disk.free()

        async def takes_words():
            with suppress(RedisError):
                return await store.words.put("1", "en", ["anchor"], "known")

        await eventually(takes_words, 30)
        assert (await store.words.all("1", "en"))["known"] == ["anchor", "ladder"]
        assert caplog.text.count("is full") == 1


async def test_a_write_that_is_larger_than_the_free_space_names_the_disk(disk, settings, caplog):
    async with open_store(settings.model_copy(update={"data_dir": disk.folder / "data"})) as store:
        with suppress(RedisError):
            await store.seen.add("1", "en", "ladder", "long " * 500_000)
        await eventually(lambda: "is full" in caplog.text, 20)


def test_commands_and_doctor_say_that_the_disk_is_full(disk):
    lexiboost("level", "b2", under=disk.enter)
    disk.fill()
    [sentence] = lexiboost("level", "c1", under=disk.enter, status=1).stderr.splitlines()
    assert "is full" in sentence
    assert lexiboost("doctor", under=disk.enter, status=1).stdout.count(f"fault {sentence}") == 1
    disk.free()
    assert "B2" in lexiboost("level", under=disk.enter).stdout


def test_doctor_reports_a_read_only_cache(disk, tmp_path, monkeypatch):
    subprocess.run([*disk.enter, "mount", "-o", "remount,bind,ro", tmp_path / "disk"], check=True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "disk"))
    monkeypatch.setenv("LEXIBOOST_DATA_DIR", str(tmp_path / "data"))
    assert "is read-only and holds no converted model" in lexiboost("doctor", under=disk.enter, status=1).stdout
