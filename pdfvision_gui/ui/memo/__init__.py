"""The memo as a document, with a mark on each claim."""
