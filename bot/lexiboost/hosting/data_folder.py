"""The files in the data folder."""

import errno
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexiboost.errors import SetupError

WRITTEN_BY = "written-by"
"""Names the server that last wrote the data, since an older one cannot read it."""
MULTIPART_FOLDER = "appendonlydir"
"""Where Redis 7 and later keep the data. Redis 6.2 keeps it in one file."""
DATA_FILES = ("appendonly.aof", MULTIPART_FOLDER, WRITTEN_BY)
TEMPORARY_FILES = ("temp-rewriteaof-*.aof", "temp-[0-9]*.rdb", f"{MULTIPART_FOLDER}/temp-*")
"""What Redis leaves when it is killed while it copies the data. It never reads or removes them again."""
DAMAGED_PREFIX = "damaged-"
ROOM_BYTES = 64 * 1024
"""Enough for the log and the first writes, so that a server is not started only to stop again."""
FULL_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT)


class DiskFull(SetupError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"The disk that holds {folder} is full: free some space on it. No saved data is lost.")


class UnreadableData(SetupError):
    """No installed server can load the folder's files."""


@contextmanager
def explaining_write_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in FULL_DISK_ERRORS:
            raise DiskFull(folder) from None
        raise SetupError(f"I cannot write in {folder} ({error.strerror}): set LEXIBOOST_DATA_DIR.") from None


def make_data_dir(folder: Path) -> None:
    with explaining_write_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def require_room(folder: Path) -> None:
    """It writes, because a count of free blocks knows nothing of quotas or of blocks that are kept for root."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(os.urandom(ROOM_BYTES))
    except OSError as error:
        if error.errno in FULL_DISK_ERRORS:
            raise DiskFull(folder) from None


def holds_data(folder: Path) -> bool:
    return any((folder / name).exists() for name in DATA_FILES if name != WRITTEN_BY)


def remove_temporary_files(folder: Path) -> None:
    for pattern in TEMPORARY_FILES:
        for file in folder.glob(pattern):
            file.unlink()


def replace_data(folder: Path, source: Path) -> Path:
    """Move in the data of another folder, with both servers stopped. Returns where the old files are now."""
    aside = Path(tempfile.mkdtemp(prefix=f"{DAMAGED_PREFIX}{time.strftime('%F')}-", dir=folder))
    for origin, target in ((folder, aside), (source, folder)):
        for name in DATA_FILES:
            if (origin / name).exists():
                (origin / name).rename(target / name)
    return aside
