"""A desktop evidence viewer for PDFs."""
