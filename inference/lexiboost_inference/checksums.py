"""Telling whether a folder's files are still as they were written."""

import hashlib
import json
from pathlib import Path

CHECKSUMS = "checksums.json"


def record_checksums(folder: Path) -> None:
    files = [file for file in folder.rglob("*") if file.is_file()]
    records = {str(file.relative_to(folder)): [_stamp(file), _checksum(file)] for file in files}
    (folder / CHECKSUMS).write_text(json.dumps(records))


def is_intact(folder: Path) -> bool:
    """Weights run to gigabytes, so a file is read only if its size or its time has changed."""
    try:
        records = json.loads((folder / CHECKSUMS).read_bytes())
        return all(
            _stamp(folder / name) == stamp or _checksum(folder / name) == checksum
            for name, (stamp, checksum) in records.items()
        )
    except (FileNotFoundError, ValueError):
        return False


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
