"""The placement test: a few screens of "which of these words do you know?"."""

from lexiboost.tutor.vocabulary.placement.screens import MAX_SCREENS, Placed, Placement, PlacementTest, WordScreen

__all__ = ["MAX_SCREENS", "Placed", "Placement", "PlacementTest", "WordScreen"]
