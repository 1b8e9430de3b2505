"""Reports, and their encodings."""
