"""What can be asked of a worker. Nothing here loads a model library."""
