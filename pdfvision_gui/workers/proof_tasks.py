"""The task that draws a proof."""

from pdfvision_gui.core.proof.plan import Strip
from pdfvision_gui.core.text.page import PdfFile


def proof_png(file: PdfFile, strips: list[Strip], caption: list[str], scale: float) -> bytes:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.proof_picture import draw_proof

    return draw_proof(open_document(file), strips, caption, scale)
