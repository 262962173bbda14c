import errno
import fnmatch
import json
import os
import shutil
from pathlib import Path

import pytest

from lexiboost_inference import models
from lexiboost_inference.models import converted, model_folder

SHARDS = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]
ODD_SHARDS = ["model.safetensors-00001-of-00001.safetensors"]
FP32 = ["model.fp32-00001-of-00001.safetensors", "model.safetensors.index.fp32.json"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("wanted", "others"),
    [
        (SHARDS, ["consolidated.safetensors"]),
        (["model.safetensors"], FP32),
        (SHARDS, [*FP32, "original/model.safetensors"]),
        (ODD_SHARDS, ["model.fp16.safetensors"]),
    ],
)
def test_one_set_of_weights_is_downloaded(tmp_path, monkeypatch, wanted, others):
    hub = dict.fromkeys(["config.json", *wanted, *others], "{}")
    if wanted != ["model.safetensors"]:
        hub["model.safetensors.index.json"] = json.dumps({"weight_map": dict(enumerate(wanted))})

    def download(model, allow_patterns, ignore_patterns=(), **_):
        for name, text in hub.items():
            allowed, ignored = (
                any(fnmatch.fnmatch(name, pattern) for pattern in some) for some in (allow_patterns, ignore_patterns)
            )
            if allowed and not ignored:
                (tmp_path / name).write_text(text)
        return str(tmp_path)

    monkeypatch.setattr(models, "snapshot_download", download)
    assert sorted(file.name for file in model_folder("some/model").rglob("*.safetensors")) == wanted


@pytest.fixture
def convert(tmp_path):
    """Asks for a conversion, and notes each time that one is really made."""

    def write(source, target):
        convert.runs += 1
        (target / "weights.bin").write_bytes(b"weights" * 1000)
        (target / "graph").write_bytes(b"graph")

    def convert():
        return converted(str(tmp_path), "form", write)

    convert.runs = 0
    return convert


def overwrite_a_byte(file):
    file.write_bytes(b"?" + file.read_bytes()[1:])
    os.utime(file, (0, 0))


@pytest.mark.parametrize("damage", [lambda file: os.truncate(file, 3), Path.unlink, overwrite_a_byte])
def test_any_damaged_file_is_converted_again(convert, damage):
    folder = convert()
    for runs, name in enumerate(sorted(file.name for file in folder.iterdir()), start=2):
        damage(folder / name)
        assert (convert() / "weights.bin").read_bytes() == b"weights" * 1000
        assert convert.runs == runs


def test_a_copy_of_the_cache_is_not_converted_again(convert, cache):
    convert()
    shutil.copytree(cache.rename(cache.with_name("old")), cache, copy_function=shutil.copyfile)
    convert()
    assert convert.runs == 1


def test_a_failed_conversion_leaves_nothing_behind(tmp_path, cache):
    def fail(source, target):
        (target / "weights.bin").write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        converted(str(tmp_path), "form", fail)
    assert not list(cache.rglob("weights.bin"))


def test_a_complete_cache_that_is_read_only_is_used(convert, monkeypatch):
    # Permissions would not stop root, as whom tests may run.
    def refuse_writes(real):
        def call(path, mode="r", *arguments, **options):
            if mode & (os.O_WRONLY | os.O_RDWR) if isinstance(mode, int) else "r" not in mode:
                raise OSError(errno.EROFS, "Read-only file system")
            return real(path, mode, *arguments, **options)

        return call

    folder = convert()
    os.utime(folder / "graph", (0, 0))
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse_writes(os.open))
        patch.setattr(Path, "open", refuse_writes(Path.open))
        assert convert() == folder
        os.truncate(folder / "graph", 1)
        with pytest.raises(OSError, match="cannot be written"):
            convert()
