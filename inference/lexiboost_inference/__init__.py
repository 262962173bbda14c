"""Models behind a queue: jobs for those who ask, and the workers that answer."""
