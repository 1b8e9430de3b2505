"""Whether OCR can run on this machine."""

from functools import cache

from pdfvision_gui.core.errors import OcrUnavailable
from pdfvision_gui.ocr.program import installed_languages, installed_version, require_language


@cache
def require_ocr(language: str = "eng") -> None:
    """Raise `OcrUnavailable`, with advice, unless Tesseract reads `language`, such as `eng+deu`.

    Only success is remembered, so following the advice takes no restart.
    """
    require_language(language)


def ocr_key(language: str) -> str:
    """What a cached reading depends on besides its page. Raises as `require_ocr` does."""
    require_ocr(language)
    return f"{_version()}:{language}"


_version = cache(installed_version)


def ocr_languages() -> list[str]:
    """The codes of the installed languages; none without Tesseract."""
    try:
        return installed_languages()
    except OcrUnavailable:
        return []
