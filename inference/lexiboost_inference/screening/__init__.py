"""A classifier of what is unfit for a child. It does not depend on the text model."""
