"""Daily practice: review, reminders, listening, reading, corrections and progress."""
