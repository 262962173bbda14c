"""How any request is let in, answered and, if it fails, explained."""
