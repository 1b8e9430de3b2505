"""Check memos, claims and citations against their PDFs."""

from pdfvision_gui.services.check.checker import Checker, OcrUse

__all__ = ["Checker", "OcrUse"]
