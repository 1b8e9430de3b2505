"""A page as Markdown that knows where each of its characters is printed.

Rows, cells and type decide the structure. The layout model would cost a second a page.
"""

from pdfvision_gui.formats.markdown.blocks import markdown_lines
from pdfvision_gui.formats.markdown.line import ESCAPED, MarkdownLine

__all__ = ["ESCAPED", "MarkdownLine", "markdown_lines"]
