"""Tasks that draw. Like all tasks they import `pdf` late, because the parent imports them too."""

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.page import PdfFile


def render_png(
    file: PdfFile, number: int, region: Box | None, scale: float, turn: int = 0
) -> bytes:
    """A crop as the page is displayed; the whole page when `region` is None."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.draw import draw_region
    from pdfvision_gui.pdf.render.png import encode_png

    view = open_document(file).view(number)
    pixmap = draw_region(view, region or view.geometry.bounds, scale, turn)
    return encode_png(pixmap.samples, pixmap.width)


def render_rgb(
    file: PdfFile, number: int, region: Box, size: tuple[int, int], turn: int = 0
) -> bytes:
    """`region` as `size` pixels of three bytes each, with no padding between rows."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.draw import draw

    return bytes(draw(open_document(file).view(number), region, size, turn).samples)
