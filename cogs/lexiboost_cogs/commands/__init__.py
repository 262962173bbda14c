"""A cog for each capability."""
