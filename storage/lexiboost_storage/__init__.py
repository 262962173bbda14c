"""Learners' data in Redis. No other package knows a key name."""

from lexiboost_storage.migrations import NewerFormat
from lexiboost_storage.store import Store

__all__ = ["NewerFormat", "Store"]
