"""Benchmarks of speech recognition. docs/speech-results.md has the commands and their results."""
