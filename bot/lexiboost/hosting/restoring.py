"""Bringing back a backup, even where the present data cannot be opened."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from redis.exceptions import RedisError

from lexiboost.errors import SetupError
from lexiboost.hosting.data_folder import UnreadableData
from lexiboost.hosting.embedded_redis import EmbeddedRedis
from lexiboost.hosting.host import only_bot
from lexiboost.hosting.runtime import open_store
from lexiboost.hosting.servers import server_name
from lexiboost.settings import Settings
from lexiboost_storage.backup import BadBackup
from lexiboost_storage.erasure import RewriteFailed


@dataclass(frozen=True, slots=True)
class Restored:
    keys: int
    damaged_files: Path | None = None
    """Where the files that could not be opened are now."""


async def restore_backup(settings: Settings, file: Path, *, replace: bool) -> Restored:
    with only_bot(settings):
        try:
            return Restored(await _restore_into(settings, file, replace=replace))
        except UnreadableData:
            if not replace:
                raise
        # The old files move only once the new ones are whole, so a restore that fails changes nothing.
        staging = settings.data_dir / "restoring"
        try:
            keys = await _restore_into(settings.model_copy(update={"data_dir": staging}), file, replace=True)
            return Restored(keys, EmbeddedRedis(settings.data_dir, "data").replace_data(staging))
        finally:
            shutil.rmtree(staging, ignore_errors=True)


async def _restore_into(settings: Settings, file: Path, *, replace: bool) -> int:
    async with open_store(settings) as store:
        if not replace and not await store.backup.is_empty():
            raise SetupError("The store holds data, which a restore would erase: add --replace if you mean that.")
        try:
            return await store.backup.restore(file)
        except BadBackup as error:
            raise SetupError(str(error)) from None
        except OSError as error:
            raise SetupError(f"{file}: {error.strerror}.") from None
        except (RedisError, RewriteFailed):
            name = server_name(settings, "data")
            raise SetupError(f"The restore did not finish: check the disk of {name}, and run it again.") from None
