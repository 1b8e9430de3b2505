"""A look back from one page, for what a table's earlier pages say about it."""

from collections.abc import Callable, Iterator

from pdfvision_gui.core.text.page import Page

Earlier = Callable[[Callable[[str], bool]], Iterator[Page]]
"""Yields the pages before, the nearest first, leaving out those whose skeleton fails the test."""
