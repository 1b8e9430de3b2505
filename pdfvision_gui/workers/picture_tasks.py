"""A picture of a page, with a measure of how much it shows."""

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.page import PdfFile

_PAPER_TONES = 16


def render_measured(
    file: PdfFile, number: int, region: Box | None, scale: float
) -> tuple[bytes, float]:
    """The PNG, and the share of its pixels that stand out from the commonest tone."""
    from PIL import Image

    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.draw import draw_region

    view = open_document(file).view(number)
    pixmap = draw_region(view, region or view.geometry.bounds, scale)
    picture = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    tones = picture.convert("L").histogram()
    paper = tones.index(max(tones))
    ink = sum(count for tone, count in enumerate(tones) if abs(tone - paper) > _PAPER_TONES)
    return bytes(pixmap.tobytes("png")), ink / sum(tones)
