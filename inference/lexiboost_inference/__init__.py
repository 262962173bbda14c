"""The models that the workers run."""
