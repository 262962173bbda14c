"""The names of keys.

All that is stored about a learner lies under `learner_key`, which is how it is found to be exported or erased.
"""

from urllib.parse import quote

SCAN_COUNT = 5000
"""Keys that Redis looks at in one step of a search: few round trips, each of a few milliseconds."""


def key(*parts: str | int) -> str:
    """Each part is quoted, so no text can reach into another key or act as a pattern."""
    return ":".join(["lexiboost", *(quote(str(part), safe="") for part in parts)])


def learner_key(learner: str, *parts: str | int) -> str:
    return key("learner", learner, *parts)
