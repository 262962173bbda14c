"""A private Redis server, shared by every Lexiboost process that uses the same data folder.

File locks say who is there, as the kernel frees them however a process ends: the server holds one for its life, each
user holds a shared one, and the last user to leave stops the server.
"""

import fcntl
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal
from urllib.parse import quote

from redis import Redis
from redis.exceptions import ConnectionError as RedisConnectionError

from lexiboost.errors import SetupError
from lexiboost.hosting import data_folder
from lexiboost.hosting.redis_program import installed_programs, program_for_data, record_writer

Role = Literal["data", "queue"]

URL_VARIABLES: dict[Role, str] = {"data": "LEXIBOOST_REDIS_URL", "queue": "LEXIBOOST_QUEUE_URL"}
"""The settings that name an outside server in place of this one."""
OPTIONS: dict[Role, list[str]] = {
    "data": ["--appendonly", "yes", "--appendfsync", "always"],
    "queue": ["--appendonly", "no", "--dbfilename", "never-written.rdb"],
}
LONGEST_SOCKET_PATH = 100
"""In bytes. macOS takes 104 and Linux 108, each with a closing zero."""
START_SECONDS = 120
"""The server answers only once it has read all its data."""
STOP_SECONDS = 10
"""A server that outlasts this is left to the next command, so that this one can end."""
POLL_SECONDS = 0.005
"""Short, because every terminal command waits for a start and a stop."""


class EmbeddedRedis:
    def __init__(self, data_dir: Path, role: Role) -> None:
        self._folder = data_dir
        self._role = role
        self._socket = data_dir / f"{role}.sock"
        self._log = data_dir / f"{role}.log"
        self._cleanup = ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._has_left = False

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self._socket))}"

    def __enter__(self) -> "EmbeddedRedis":
        with ExitStack() as cleanup, data_folder.explaining_write_errors(self._folder):
            data_folder.make_data_dir(self._folder)
            users = cleanup.enter_context(self._lock_file("users"))
            self._socket = cleanup.enter_context(_usable_path(self._folder / self._socket.name))
            with self._start_stop_lock():
                fcntl.flock(users, fcntl.LOCK_SH)
            cleanup.callback(self._leave, users)
            self._has_left = False
            self.ensure_running()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def is_running(self) -> bool:
        with suppress(FileNotFoundError), self._lock_file("server") as life:
            return not _take(life)
        return False

    def logged_problem(self) -> SetupError | None:
        """A full disk, if that stopped the server. Only its log tells, since it takes back a write that did not fit."""
        with suppress(FileNotFoundError):
            log = self._log.read_text(errors="replace")
            if any(os.strerror(number) in log for number in data_folder.FULL_DISK_ERRORS) or "Short write" in log:
                return data_folder.DiskFull(self._folder)
        return None

    def ensure_running(self) -> None:
        """Wait until a server answers, and start one if none runs."""
        deadline, launched = time.monotonic() + START_SECONDS, False
        with data_folder.explaining_write_errors(self._folder), self._start_stop_lock():
            # The child of a killed server holds the lock until it has finished its rewrite, so one try is too few.
            while not self._has_left and not self._answers():
                with self._lock_file("server") as life:
                    if _take(life):
                        if launched:
                            raise self.logged_problem() or self._start_failure()
                        self._launch(life)
                        launched = True
                if time.monotonic() > deadline:
                    raise SetupError(f"Redis did not answer within {START_SECONDS} seconds. Its log is {self._log}.")
                time.sleep(POLL_SECONDS)

    def replace_data(self, source: Path) -> Path:
        """Put another folder's data in place of what the server cannot load. Returns where the old files are now."""
        with data_folder.explaining_write_errors(self._folder), self._start_stop_lock():
            if self.is_running():
                raise SetupError(f"Another Lexiboost process is using {self._folder}: stop it, and try again.")
            data_folder.remove_temporary_files(self._folder)
            return data_folder.replace_data(self._folder, source)

    def _launch(self, life: IO[str]) -> None:
        if self._role == "data":
            data_folder.remove_temporary_files(self._folder)
            data_folder.require_room(self._folder)
            program = program_for_data(self._folder)
            record_writer(self._folder, program)
        else:
            program = installed_programs(instead=URL_VARIABLES["queue"])[0]
        if self._process:
            self._process.wait()
        private = ["--port", "0", "--unixsocket", self._socket.name, "--unixsocketperm", "600", "--save", ""]
        with self._log.open("w", errors="replace") as log:
            # If even this cannot be written, the error says why, where an empty log would not.
            print(f"Starting {program} from {program.path}", file=log, flush=True)
            self._process = subprocess.Popen(
                [program.path, *private, *OPTIONS[self._role]],
                cwd=self._folder,
                env=os.environ | {"LC_ALL": "C"},  # Redis 7 and later refuse a locale that is not installed.
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[life.fileno()],
                restore_signals=False,  # Under a file-size limit, SIGXFSZ would kill it for a line of its log.
                start_new_session=True,  # Ctrl-C must not stop it before those who still have something to save.
                umask=0o077,
            )

    def _answers(self) -> bool:
        with suppress(RedisConnectionError), Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False

    def _start_failure(self) -> SetupError:
        message = f"Redis did not start. Its reason is at the end of {self._log}."
        if self._role == "data" and data_folder.holds_data(self._folder):
            advice = "If its files are damaged, run `lexiboost restore BACKUP --replace`, which keeps them aside."
            return data_folder.UnreadableData(f"{message} {advice}")
        return SetupError(message)

    def _leave(self, users: IO[str]) -> None:
        with self._start_stop_lock():
            self._has_left = True  # A thread that is about to start the server again must not.
            if _take(users) and self.is_running():
                with Redis.from_url(self.url) as client:
                    client.shutdown()
                deadline = time.monotonic() + STOP_SECONDS
                while self.is_running() and time.monotonic() < deadline:
                    time.sleep(POLL_SECONDS)
            if self._process and not self.is_running():
                self._process.wait()
            users.close()

    @contextmanager
    def _start_stop_lock(self) -> Iterator[None]:
        """One process at a time comes, goes, or starts the server."""
        with self._lock_file("start-stop") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _lock_file(self, name: str) -> IO[str]:
        return (self._folder / f"{self._role}-{name}.lock").open("a")


@contextmanager
def _usable_path(socket: Path) -> Iterator[Path]:
    """A path to the socket that fits in a socket's address and in a URL: its own, or one through a link."""
    if _is_usable(socket):
        yield socket
        return
    for place in (None, "/tmp"):
        with ExitStack() as stack:
            try:
                link = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=place))) / "data"
                link.symlink_to(socket.parent)
            except OSError:
                continue
            if _is_usable(link / socket.name):
                yield link / socket.name
                return
    raise SetupError(f"The path of {socket} is too long for a socket: set a shorter LEXIBOOST_DATA_DIR or TMPDIR.")


def _is_usable(socket: Path) -> bool:
    return len(bytes(socket)) <= LONGEST_SOCKET_PATH and str(socket).isprintable()


def _take(lock_file: IO[str]) -> bool:
    try:
        fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
