"""Trains the adapter with which the text model talks as a tutor."""
