"""A private Redis server, shared by every Lexiboost process that uses the same data folder.

File locks say who is there, as the kernel frees them however a process ends: the server holds one for its life, each
user holds a shared one, and the last user to leave stops the server.
"""

import fcntl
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
from lexiboost.hosting.redis_program import choose_program, record_writer

Role = Literal["data", "queue"]

OPTIONS: dict[Role, list[str]] = {
    "data": ["--appendonly", "yes", "--appendfsync", "always"],
    "queue": ["--appendonly", "no", "--dbfilename", "never-written.rdb"],
}
LONGEST_SOCKET_PATH = 100
START_SECONDS = 120


class EmbeddedRedis:
    def __init__(self, data_dir: Path, role: Role) -> None:
        self._folder = data_dir
        self._role = role
        self._socket = data_dir / f"{role}.sock"
        self._cleanup = ExitStack()
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self._socket))}"

    def __enter__(self) -> "EmbeddedRedis":
        with ExitStack() as cleanup:
            make_data_dir(self._folder)
            users = cleanup.enter_context(self._lock_file("users"))
            if len(bytes(self._socket)) > LONGEST_SOCKET_PATH:
                shortcut = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "data"
                shortcut.symlink_to(self._folder)
                self._socket = shortcut / self._socket.name
            with self._start_stop_lock():
                fcntl.flock(users, fcntl.LOCK_SH)
            cleanup.callback(self._leave, users)
            self.ensure_running()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def is_running(self) -> bool:
        with suppress(FileNotFoundError), self._lock_file("server") as life:
            return not _take(life)
        return False

    def ensure_running(self) -> None:
        with self._start_stop_lock():
            with self._lock_file("server") as life:
                if _take(life):
                    self._launch(life)
            self._wait_until_ready()

    def _launch(self, life: IO[str]) -> None:
        program = choose_program(self._folder)
        if self._role == "data":
            record_writer(self._folder, program)
        if self._process:
            self._process.wait()
        private = ["--port", "0", "--unixsocket", self._socket.name, "--unixsocketperm", "600", "--save", ""]
        with self._log.open("w") as log:
            # Its own session keeps Ctrl-C from stopping it before those who still have something to save.
            self._process = subprocess.Popen(
                [program.path, *private, *OPTIONS[self._role]],
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[life.fileno()],
                start_new_session=True,
                umask=0o077,
            )

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        with Redis.from_url(self.url) as client:
            while self.is_running() and time.monotonic() < deadline:
                with suppress(RedisConnectionError):
                    client.ping()
                    return
                time.sleep(0.005)
        raise SetupError(f"Redis did not start. Its reason is at the end of {self._log}.")

    def _leave(self, users: IO[str]) -> None:
        with self._start_stop_lock():
            if _take(users):
                with suppress(RedisConnectionError), Redis.from_url(self.url) as client:
                    client.shutdown()
                    with self._lock_file("server") as life:
                        fcntl.flock(life, fcntl.LOCK_EX)
                    if self._process:
                        self._process.wait()
            users.close()

    @contextmanager
    def _start_stop_lock(self) -> Iterator[None]:
        """One process at a time comes, goes, or starts the server."""
        with self._lock_file("door") as door:
            fcntl.flock(door, fcntl.LOCK_EX)
            yield

    def _lock_file(self, name: str) -> IO[str]:
        return (self._folder / f"{self._role}-{name}.lock").open("a")

    @property
    def _log(self) -> Path:
        return self._folder / f"{self._role}.log"


def make_data_dir(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SetupError(f"I cannot write in {folder} ({error.strerror}): set LEXIBOOST_DATA_DIR.") from None


def _take(lock_file: IO[str]) -> bool:
    try:
        fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
