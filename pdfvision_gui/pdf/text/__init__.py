"""Read a page's characters, and tell whether they can be searched."""
