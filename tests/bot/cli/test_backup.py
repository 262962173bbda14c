import random
from pathlib import Path

import pytest

from tests.processes import json_lines, lexiboost

SMALL_FILES = ["sh", "-c", 'ulimit -f 1 && exec "$@"', "sh"]


def level():
    return json_lines(lexiboost("level", "--json"))[0]["level"]


def files_in(folder, pattern="*"):
    return {file.name: file.read_bytes() for file in Path(folder).rglob(pattern)}


def test_backup_and_restore():
    lexiboost("level", "b2")
    lexiboost("backup", "backup.gz")
    assert "--replace" in lexiboost("restore", "backup.gz", status=1).stderr
    lexiboost("forget", "--yes")
    lexiboost("restore", "backup.gz")
    assert level() == "B2"


def test_a_restore_replaces_damaged_files_and_keeps_them_aside():
    lexiboost("level", "b2")
    lexiboost("backup", "backup.gz")
    for file in Path("data").rglob("*.aof"):
        file.write_bytes(b"damage" + file.read_bytes())
    damaged = files_in("data", "appendonly.aof*")
    assert "restore BACKUP --replace" in lexiboost("restore", "backup.gz", status=1).stderr
    Path("broken.gz").write_bytes(Path("backup.gz").read_bytes()[:-20])
    assert "not a whole" in lexiboost("restore", "broken.gz", "--replace", status=1).stderr
    assert not list(Path("data").glob("damaged-*"))

    said = lexiboost("restore", "backup.gz", "--replace").stdout
    [aside] = Path("data").glob("damaged-*")
    assert aside.name in said
    assert files_in(aside, "appendonly.aof*") == damaged
    assert level() == "B2"


@pytest.mark.parametrize("content", [b"", b"\0\xff\0\0"])
def test_a_damaged_record_of_the_writer_loses_nothing(content):
    lexiboost("level", "b2")
    Path("data/written-by").write_bytes(content)
    assert level() == "B2"
    assert Path("data/written-by").read_text().startswith(("redis ", "valkey "))


async def test_a_file_size_limit_gets_one_sentence_and_leaves_no_file(store):
    await store.words.put("terminal", "en", [random.Random(seed).randbytes(8).hex() for seed in range(300)], "known")
    (folder := Path("saved")).mkdir()
    (folder / "backup.gz").write_text("The last backup.")
    for command in (["backup", "saved/backup.gz"], ["vocab", "export", "saved/words.csv"]):
        assert lexiboost(*command, under=SMALL_FILES, status=1).stderr == f"{command[-1]}: File too large.\n"
    assert files_in(folder) == {"backup.gz": b"The last backup."}
