"""The language model: its engines, the scheduler, and the searches that keep to a learner's words."""
