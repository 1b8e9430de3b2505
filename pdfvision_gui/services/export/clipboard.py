"""A region as text to paste: a citation for people, or the command that draws it again."""

import os
import re
import shlex

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.export.crops import DEFAULT_SCALE


def citation_text(
    document: Document, page: int, region: Box, text: str, label: str | None = None
) -> str:
    """`label` is the page's printed number, where it has one."""
    printed = f" (printed as {label})" if label and label != str(page) else ""
    source = f"{document.file.name}, page {page}{printed}, region {region.to_argument()}"
    words = " ".join(text.split())
    return f"“{words}” ({source})" if words else source


def crop_command(document: Document, page: int, region: Box, scale: float = DEFAULT_SCALE) -> str:
    """Quoted for this system's shell. A password is asked for, never included."""
    words = ["pdfvision", document.file.path, "--pages", str(page), "--render"]
    words += ["--render-region", region.to_argument()]
    if scale != DEFAULT_SCALE:
        words += ["--render-scale", f"{scale:g}"]
    if document.file.password:
        words.append("--password-stdin")
    words += ["--render-output", "crops", "--json"]
    return " ".join(map(_for_powershell if os.name == "nt" else shlex.quote, words))


def _for_powershell(word: str) -> str:
    if re.fullmatch(r"[\w.:\\-]+", word):
        return word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
