"""The memory of each process while six learners each send 110 MB of audio, and the wait for a command meanwhile.

python -m benchmarks.community.large_files 2> bot.log
"""

import asyncio
import io
import statistics
import time
import wave

import numpy as np
import psutil
from redis.asyncio import Redis

from benchmarks.community.deployment import count_outcomes, deploy, wait_for_answers
from tests.voices import RATE, speech

SENDERS = 6
FILE_BYTES = 110 * 10**6
FILE_RATE = 3 * RATE


def large_recording() -> bytes:
    """A sentence and then silence, as a stereo WAV file."""
    spoken = np.repeat(speech("We go to the park every morning."), 2 * FILE_RATE // RATE)
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((2, 2, FILE_RATE, 0, "NONE", ""))
        writer.writeframes((spoken * 30_000).astype("<i2").tobytes().ljust(FILE_BYTES, b"\0"))
    return file.getvalue()


async def main() -> None:
    recording = large_recording()
    async with deploy(SENDERS + 1, requests_per_minute="1000") as deployment:
        async with Redis.from_url(f"unix://{deployment.tutor.settings.data_dir / 'queue.sock'}") as redis:
            queue = psutil.Process((await redis.info())["process_id"])
        [worker] = deployment.processes("speech")
        processes = {"The bot": psutil.Process(deployment.bot.pid), "The queue": queue, "The speech worker": worker}
        idle = {name: process.memory_info().rss for name, process in processes.items()}
        peaks, commands = dict(idle), []
        *senders, bystander = deployment.users
        files = [deployment.ask("voice", sender, recording) for sender in senders]
        answered = asyncio.create_task(wait_for_answers(files, 600))
        while not answered.done():
            if not commands or time.monotonic() > commands[-1].sent + 1:
                commands.append(deployment.ask("add", bystander))
            peaks = {name: max(peaks[name], process.memory_info().rss) for name, process in processes.items()}
            await asyncio.sleep(0.01)
        await wait_for_answers(commands)
    print("| Process | Idle, MB | Peak, MB |\n| --- | --- | --- |")
    for name in processes:
        print(f"| {name} | {idle[name] / 10**6:.0f} | {peaks[name] / 10**6:.0f} |")
    waits = [command.wait for command in commands]
    print(f"Recordings: {count_outcomes(files)}.")
    print(f"{len(waits)} commands: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s.")


if __name__ == "__main__":
    asyncio.run(main())
