"""Search PDFs, crop the evidence, and check memos and citations.

The names in `__all__` are the Python API. Every submodule is internal and may change.
"""

# The command and each worker import this file, so it loads nothing, not even `typing`.
TYPE_CHECKING = False

__all__ = [
    "Check",
    "Match",
    "Pdf",
    "PdfVisionError",
    "Region",
    "SearchResult",
    "Table",
    "TableCell",
    "TablesResult",
    "__version__",
    "check",
    "check_text",
    "open_pdf",
]

if TYPE_CHECKING:
    from pdfvision_gui.api import (
        Check,
        Match,
        Pdf,
        PdfVisionError,
        Region,
        SearchResult,
        Table,
        TableCell,
        TablesResult,
        __version__,
        check,
        check_text,
        open_pdf,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pdfvision_gui import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
