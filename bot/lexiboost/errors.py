"""Errors whose message is all that their reader needs."""


class SetupError(Exception):
    """The host must mend something. The message says what, and how."""


class TutorError(Exception):
    """The learner must try something else. The message is short, and readable by a beginner."""
