"""Everything that calls PyMuPDF. Runs in worker processes only."""
