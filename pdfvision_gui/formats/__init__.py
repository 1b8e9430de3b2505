"""Reports out, claims and citations in."""
