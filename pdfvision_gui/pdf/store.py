"""MuPDF's store of decoded images and fonts. Left alone, it grows to 256 MB in each worker."""

import pymupdf


def shrink_store() -> None:
    """Drop most of it, starting with what was unused longest."""
    pymupdf.TOOLS.store_shrink(90)
