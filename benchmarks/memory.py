"""The memory that a benchmark has used."""

import resource
import sys


def peak_gigabytes() -> float:
    # macOS counts in bytes, and Linux in kilobytes.
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
