"""Conversation with the tutor."""
