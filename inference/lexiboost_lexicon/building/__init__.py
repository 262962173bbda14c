"""Turns the dictionaries and frequency lists into a language's table. It runs once, in a process of its own."""
