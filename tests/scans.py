"""Pages that show words as pictures or shapes."""

import io

import pymupdf
from PIL import Image

PROSE = [
    "The committee reviewed the annual budget in detail and",
    "found that the harbour district had spent less than it",
    "planned. The balance of the fund will be held until the",
    "auditors deliver their final letter to the board in March.",
]


def typeset(lines=PROSE, size=(400, 200), fontsize=11):
    page = pymupdf.open().new_page(width=size[0], height=size[1])
    for index, line in enumerate(lines):
        page.insert_text((30, 50 + 1.5 * fontsize * index), line, fontsize=fontsize)
    return page


def picture_of(page, dpi=200):
    pixmap = page.get_pixmap(dpi=dpi)
    return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)


def png(picture):
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()


def scanned(picture, dpi=200):
    """A page that shows nothing but `picture`."""
    width, height = (side * 72 / dpi for side in picture.size)
    page = pymupdf.open().new_page(width=width, height=height)
    page.insert_image(page.rect, stream=png(picture))
    return page


def outlined(page):
    """The same page with its letters as paths."""
    drawing = pymupdf.open("svg", page.get_svg_image(text_as_path=True).encode())
    return pymupdf.open("pdf", drawing.convert_to_pdf())[0]


def saved(page, folder):
    page.parent.save(folder / "page.pdf", deflate=True)
    return folder / "page.pdf"
