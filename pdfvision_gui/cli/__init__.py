"""The pdfvision command."""
