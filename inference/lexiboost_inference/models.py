"""Finding, downloading and converting model files."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from huggingface_hub import snapshot_download
from platformdirs import user_cache_path

MODEL_FILES = ["*.json", "*.safetensors", "*.model", "*.jinja", "merges.txt"]


def cache_folder() -> Path:
    return user_cache_path("lexiboost")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def model_folder(model: str) -> Path:
    """The files of a local folder or a Hugging Face model. A download shows progress, and resumes."""
    local = Path(model).expanduser()
    if local.is_dir():
        return local
    return Path(snapshot_download(model, allow_patterns=MODEL_FILES, ignore_patterns=["*/*"]))


def converted(model: str, form: str, convert: Callable[[Path, Path], None]) -> Path:
    """The folder that `convert(source, target)` fills, made once. Once it exists, nothing asks the network.

    `form` names the conversion and must change whenever its output does.
    """
    folder = cache_folder() / "models" / f"{Path(model).name}-{form}-{_fingerprint(model)}"
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            # The folder gets its name only when it is whole, so an interrupted run leaves nothing half made.
            unfinished = Path(f"{folder}.unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            convert(model_folder(model), unfinished)
            unfinished.rename(folder)
    return folder


def _fingerprint(model: str) -> str:
    local = Path(model).expanduser()
    # A local model may be trained again in place.
    files = sorted((str(file.resolve()), file.stat().st_mtime_ns) for file in local.glob("*.safetensors"))
    return hashlib.sha256(repr(files or model).encode()).hexdigest()[:10]
