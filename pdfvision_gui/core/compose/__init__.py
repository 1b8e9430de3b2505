"""From drawn glyphs to text in reading order."""

from pdfvision_gui.core.compose.layer import compose

__all__ = ["compose"]
