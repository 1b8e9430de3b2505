"""A page's text: one string for each source, with a box for every character."""
