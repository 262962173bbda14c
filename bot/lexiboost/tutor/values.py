"""The values of other packages that the tutor takes and gives, so that its callers need know only the tutor."""

from lexiboost_jobs.asr import Transcript
from lexiboost_jobs.base import Progress
from lexiboost_jobs.queue import InLine
from lexiboost_jobs.text import Length
from lexiboost_lexicon import LEVELS
from lexiboost_lexicon.lexicon import MAX_ENTRY_LENGTH
from lexiboost_storage.inbox import Unanswered
from lexiboost_storage.words import Status

__all__ = ["LEVELS", "MAX_ENTRY_LENGTH", "InLine", "Length", "Progress", "Status", "Transcript", "Unanswered"]
