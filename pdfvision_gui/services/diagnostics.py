"""What a user sends with the report of a fault."""

import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from pdfvision_gui.core.version import __version__
from pdfvision_gui.services.documents.ocr import ocr_languages
from pdfvision_gui.store.logs import log_path

_LIBRARIES = ("pymupdf", "PySide6-Essentials", "msgspec", "pytesseract")
_LOG_LINES = 200


def diagnostics() -> str:
    """Versions and the end of the log, without the user's name. It blocks: it runs Tesseract."""
    lines = [
        f"pdfvision-gui {__version__}",
        f"Python {platform.python_version()} on {platform.platform()}",
    ]
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):  # The standalone app carries no such records.
            lines.append(f"{library} {version(library)}")
    lines += f"OCR languages: {', '.join(ocr_languages()) or 'none'}", "", f"{log_path()}:"
    with suppress(FileNotFoundError):
        lines += log_path().read_text("utf-8", "replace").splitlines()[-_LOG_LINES:]
    return "\n".join(lines).replace(str(Path.home()), "~") + "\n"
