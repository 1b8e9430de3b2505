"""The search panel and the search behind it."""
