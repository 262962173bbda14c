"""The job types, the asking side of the queue and the worker loop. Nothing here loads a model library."""
