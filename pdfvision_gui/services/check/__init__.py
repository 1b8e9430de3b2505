"""Check memos, claims and citations against their PDFs."""

from pdfvision_gui.services.check.checker import Checker
from pdfvision_gui.services.check.source_reader import OcrUse, Progress

__all__ = ["Checker", "OcrUse", "Progress"]
