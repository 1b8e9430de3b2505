"""Open documents: their tabs, marks and selection."""
