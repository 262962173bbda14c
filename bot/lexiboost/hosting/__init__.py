"""Starting, watching and stopping Redis and the workers."""

from lexiboost.errors import SetupError

try:
    import fcntl  # noqa: F401
except ImportError:
    raise SetupError("Lexiboost does not run on Windows itself: install it inside WSL (`wsl --install`).") from None
