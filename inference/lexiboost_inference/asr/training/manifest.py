"""Manifests: tables that list recordings and what is said in them."""

import csv
from dataclasses import dataclass
from pathlib import Path


class ManifestError(ValueError):
    """The message names the file and the cause."""


@dataclass(frozen=True, slots=True)
class Clip:
    path: Path
    transcript: str
    language: str
    speaker: str


def read_manifest(manifest: Path) -> list[Clip]:
    """Needs the columns `path`, relative to the manifest, and `transcript`. `language` and `speaker` are optional."""
    try:
        lines = manifest.read_text("utf-8-sig").splitlines(keepends=True)
    except (OSError, UnicodeDecodeError) as error:
        raise ManifestError(f"{manifest} cannot be read as UTF-8 text: {error}") from error
    for start, line in enumerate(lines):
        for delimiter in "\t,;":
            # In a tab-separated manifest, quotation marks belong to the transcript.
            quote = None if delimiter == "\t" else '"'
            columns = [name.strip().strip('"').lower() for name in line.split(delimiter)]
            if {"path", "transcript"} <= set(columns):
                rows = enumerate(csv.reader(lines[start + 1 :], delimiter=delimiter, quotechar=quote), start + 2)
                return [_clip(manifest, number, columns, row) for number, row in rows if "".join(row).strip()]
    raise ManifestError(f"{manifest} has no header with the columns `path` and `transcript`.")


def _clip(manifest: Path, number: int, columns: list[str], row: list[str]) -> Clip:
    if any(row[len(columns) :]):
        raise ManifestError(f"{manifest}, line {number}: there are more cells than columns.")
    cells = dict(zip(columns, map(str.strip, row), strict=False))
    path = manifest.parent / cells.get("path", "")
    if not path.is_file():
        raise ManifestError(f"{manifest}, line {number}: there is no file {path}.")
    transcript = " ".join(cells.get("transcript", "").split())
    return Clip(path, transcript, (cells.get("language") or "en").lower(), cells.get("speaker", ""))
