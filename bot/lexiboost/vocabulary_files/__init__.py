"""Reading the vocabulary files that learners bring, and writing ones to take away."""

from lexiboost.vocabulary_files.apart import run_apart
from lexiboost.vocabulary_files.limits import MAX_FILE_BYTES, BadFile, check_file_size
from lexiboost.vocabulary_files.reading import Reading, read_vocabulary
from lexiboost.vocabulary_files.rows import Skip
from lexiboost.vocabulary_files.writing import Exported, write_anki_deck, write_csv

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
