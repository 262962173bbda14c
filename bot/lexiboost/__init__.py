"""Lexiboost: a tutor that talks to language learners in words they know."""
