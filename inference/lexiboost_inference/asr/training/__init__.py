"""Training the guided recogniser from a manifest of recordings. It never sees the messages of users."""
