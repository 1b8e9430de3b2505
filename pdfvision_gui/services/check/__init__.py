"""Check claims and citations against the PDFs that they cite."""

from pdfvision_gui.services.check.checker import Checker

__all__ = ["Checker"]
