"""Records that hold a learner's own text, as they lie in Redis."""

import json
from dataclasses import asdict
from typing import Any, Generic, TypeVar

from cryptography.fernet import Fernet, InvalidToken
from pydantic import TypeAdapter

Record = TypeVar("Record")


class Sealer(Generic[Record]):
    """Encrypts and decrypts one type of dataclass."""

    def __init__(self, cipher: Fernet, record_type: type[Record]) -> None:
        self._cipher = cipher
        self._adapter = TypeAdapter(record_type)

    def seal(self, record: Any) -> bytes:
        return self._cipher.encrypt(json.dumps(asdict(record)).encode())

    def unseal(self, sealed: str | bytes | None) -> Record | None:
        """None if there is nothing, or if it was written under another key."""
        try:
            return self._adapter.validate_python(json.loads(self._cipher.decrypt(sealed or "")))
        except InvalidToken:
            return None
