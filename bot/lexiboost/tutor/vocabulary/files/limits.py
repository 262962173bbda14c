"""How much of a file is taken on."""

from lexiboost.errors import TutorError

MEGABYTE = 2**20
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 300 * MEGABYTE
MAX_TEXT_BYTES = 40 * MEGABYTE
MAX_ROWS = 250_000
MAX_SECONDS = 120
MAX_MEMORY_BYTES = 3000 * MEGABYTE


class BadFile(TutorError):
    """The file cannot be read. The message says why."""


class Damaged(BadFile):
    def __init__(self, message: str = "That file is damaged. Please save or export it again.") -> None:
        super().__init__(message)


def check_file_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    """Refuse a file before it is downloaded or read."""
    if size > limit:
        advice = " In Anki, export without media." if limit == MAX_FILE_BYTES else ""
        raise BadFile(f"That file is too big. I can take up to {limit // MEGABYTE} MB.{advice}")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise BadFile(f"That file is too big when I unpack it. I can take up to {MAX_UNPACKED_BYTES // MEGABYTE} MB.")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise BadFile(f"That file is too long. I can take up to {MAX_ROWS:,} rows or words.")
