"""Transcripts kept on disk, so that a long run can stop and a slow baseline runs once."""

import json
from collections.abc import Callable
from pathlib import Path

from lexiboost_inference.asr.training.manifest import Clip


class TranscriptCache:
    def __init__(self, folder: Path, system: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{system}.jsonl"
        lines = self._path.read_text().splitlines() if self._path.exists() else []
        self.texts: dict[str, str] = {row["clip"]: row["text"] for row in map(json.loads, lines)}

    def of(self, clip: Clip, transcribe: Callable[[Clip], str]) -> str:
        return self.get(f"{clip.path.parent.name}/{clip.path.name}", lambda: transcribe(clip))

    def get(self, clip: str, transcribe: Callable[[], str]) -> str:
        if clip not in self.texts:
            self.texts[clip] = transcribe()
            with self._path.open("a") as file:
                print(json.dumps({"clip": clip, "text": self.texts[clip]}), file=file)
        return self.texts[clip]
