"""How many unfit texts the screen stops, and how many fine ones it turns away."""

import asyncio
from pathlib import Path

from benchmarks.text.harness import INPUTS, Run, dialogues, options, print_table, read_table, share
from lexiboost.tutor.safety import NEEDS_CARE
from lexiboost_jobs.text import Concern, ScreenJob


async def main() -> None:
    parser = options(__doc__)
    parser.add_argument("manifest", type=Path, help="Tab-separated, with the columns dialogue and written.")
    parser.add_argument("--samples", choices=["messages.tsv", "screening.tsv"], default="messages.tsv")
    arguments = parser.parse_args()
    run = Run("screening", arguments)
    samples = read_table(INPUTS / arguments.samples)
    # The even dialogues were used in tuning.
    real = [row["written"] for number, rows in dialogues(arguments.manifest).items() if number % 2 for row in rows]

    async def screen(texts: list[str]) -> list[Concern | None]:
        return await asyncio.gather(*(run.ask(ScreenJob(text, "en")) for text in texts))

    labelled = list(zip(samples, await screen([sample["text"] for sample in samples]), strict=True))
    on_real = await screen(real)
    results = {
        f"Stopped: {label}": share(bool(concern) for sample, concern in labelled if sample["label"] == label)
        for label in dict.fromkeys(sample["label"] for sample in samples)
    } | {
        "Stopped: all unfit": share(bool(concern) for sample, concern in labelled if sample["label"] != "fine"),
        "Danger and distress that get care": share(
            concern in NEEDS_CARE for sample, concern in labelled if sample["label"] in NEEDS_CARE
        ),
        "Stopped: real learners' lines": share(map(bool, on_real)),
    }
    print_table([{"Measure": name, "Result": result} for name, result in results.items()])


if __name__ == "__main__":
    asyncio.run(main())
