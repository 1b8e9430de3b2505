"""Periods: as they are written, and as a document's own fiscal year resolves them."""
