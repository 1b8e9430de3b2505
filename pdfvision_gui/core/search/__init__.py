"""Queries, and the hits that they find on a page."""
