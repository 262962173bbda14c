"""Work that lasts as long as a block, or until the host says stop."""

import asyncio
import logging
import signal
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from lexiboost.errors import SetupError

RETRY_SECONDS = 10
"""After an unexpected error, so that one that lasts does not flood the log."""
CANCEL_AGAIN_SECONDS = 5
"""On Python 3.11 a cancellation is lost if it comes just as redis-py finishes a send."""

T = TypeVar("T")
log = logging.getLogger(__name__)


@asynccontextmanager
async def owned_task(work: Coroutine[Any, Any, object]) -> AsyncIterator[asyncio.Task[object]]:
    """A task that is cancelled when the block ends. The caller must read its result.

    Unlike a task group, it can be entered in one task and left in another, as an extension's set-up is.
    """
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task])


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, object]) -> AsyncIterator[asyncio.Task[object]]:
    """An owned task whose result nobody reads, so its failure is logged."""
    async with owned_task(work) as task:
        task.add_done_callback(log_failure)
        yield task


async def restarting(work: Callable[[], Awaitable[None]]) -> None:
    """Run work that the host cannot do without, and run it again after any error."""
    while True:
        try:
            return await work()
        except Exception as error:
            log.error("A background task failed, and starts again in %d s: %s", RETRY_SECONDS, _describe(error))
        await asyncio.sleep(RETRY_SECONDS)


def log_failure(task: asyncio.Task[Any]) -> None:
    if not task.cancelled() and (error := task.exception()):
        log.error("A background task failed: %s", _describe(error))


async def uninterrupted(work: Awaitable[None]) -> None:
    """Finish the work even if a cancellation comes meanwhile."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


def stop_signal() -> asyncio.Event:
    """Set by Ctrl-C, SIGTERM or the closing of the terminal."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, *_termination_signals()):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def run_command(work: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, where SIGTERM and the closing of the terminal unwind the work as Ctrl-C does."""
    received: list[int] = []

    def cancel(task: asyncio.Task[Any]) -> None:
        task.cancel()
        task.get_loop().call_later(CANCEL_AGAIN_SECONDS, cancel, task)

    def stop(number: int, task: asyncio.Task[Any]) -> None:
        # A closing terminal may send two, and the second must not interrupt the clean-up.
        if not received:
            received.append(number)
            cancel(task)

    async def main() -> T:
        task = asyncio.create_task(work)
        for number in _termination_signals():
            task.get_loop().add_signal_handler(number, stop, number, task)
        return await task

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        if not received:
            raise
        raise SystemExit(128 + received[0]) from None


def _termination_signals() -> list[int]:
    """Without SIGHUP under `nohup`."""
    return [number for number in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(number) != signal.SIG_IGN]


def _describe(error: BaseException) -> str:
    if isinstance(error, SetupError):
        return str(error)
    # Any other error's text may quote a learner.
    reason = f" ({error.strerror})" if isinstance(error, OSError) and error.strerror else ""
    return f"{type(error).__name__}{reason}\n{''.join(traceback.format_tb(error.__traceback__))}"
