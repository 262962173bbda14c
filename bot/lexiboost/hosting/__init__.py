"""Starting, watching and stopping Redis and the workers."""
