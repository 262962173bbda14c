"""Reading the vocabulary files that learners bring, and writing ones to take away."""

from lexiboost.tutor.vocabulary.files.isolation import run_apart
from lexiboost.tutor.vocabulary.files.limits import MAX_FILE_BYTES, BadFile, check_file_size
from lexiboost.tutor.vocabulary.files.reading import Reading, read_vocabulary
from lexiboost.tutor.vocabulary.files.rows import Skip
from lexiboost.tutor.vocabulary.files.writing import Exported, write_anki_deck, write_csv

__all__ = [
    "MAX_FILE_BYTES",
    "BadFile",
    "Exported",
    "Reading",
    "Skip",
    "check_file_size",
    "read_vocabulary",
    "run_apart",
    "write_anki_deck",
    "write_csv",
]
