"""The differences between a learner's text and its corrected version, marked and explained as a teacher would."""

from lexiboost_inference.correction.edits import edits_between
from lexiboost_inference.correction.english.calques import without_calques
from lexiboost_inference.correction.reasons import EditKind

__all__ = ["EditKind", "edits_between", "without_calques"]
