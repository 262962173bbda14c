"""Each learner's messages, in the order sent."""

import asyncio
from typing import Any

Task = asyncio.Task[Any]


class Lines:
    def __init__(self) -> None:
        self._tasks: dict[int, list[Task]] = {}

    def join(self, user: int) -> list[Task]:
        """Put the running task at the end of the user's line until it ends. Gives the tasks that are ahead of it."""
        task = asyncio.current_task()
        assert task
        line = self._tasks.setdefault(user, [])
        ahead = list(line)
        line.append(task)
        task.add_done_callback(lambda _: self._leave(user, task))
        return ahead

    async def take_turn(self, user: int) -> None:
        """Wait for what the user sent earlier, and have what they send later wait for the running task."""
        await wait_for(self.join(user))

    def _leave(self, user: int, task: Task) -> None:
        self._tasks[user].remove(task)
        if not self._tasks[user]:
            del self._tasks[user]


async def wait_for(tasks: list[Task]) -> None:
    if tasks:
        await asyncio.wait(tasks)
