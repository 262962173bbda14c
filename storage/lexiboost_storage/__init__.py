"""Learners' data in Redis. No other package knows a key name."""

from lexiboost_storage.store import NewerFormat, Store

__all__ = ["NewerFormat", "Store"]
