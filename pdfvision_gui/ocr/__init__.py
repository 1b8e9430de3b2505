"""Everything that calls Tesseract."""
