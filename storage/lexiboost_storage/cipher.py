"""The key that encrypts conversations."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.fernet import Fernet


def load_cipher(key_file: Path) -> Fernet:
    """Read the key, making it on first use."""
    if not key_file.exists():
        key_file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=key_file.parent) as draft:
            draft.write(Fernet.generate_key())
            draft.flush()
            os.fsync(draft.fileno())
            # Linking is atomic and never overwrites, so two first runs end up with the same key.
            with suppress(FileExistsError):
                os.link(draft.name, key_file)
    return Fernet(key_file.read_bytes())
