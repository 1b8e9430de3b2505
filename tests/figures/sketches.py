"""Pages typeset from sketches in plain text."""

import re
from functools import cache
from textwrap import dedent

import pymupdf

LEFT, TOP, CHARACTER, LEADING, SIZE = 40, 60, 5.2, 13, 9
_FIGURE = re.compile(r"[^a-z]*[\d—][^a-z]*")


@cache
def _font():
    return pymupdf.Font("helv")


def sketched_pdf(path, *sketches, rotation=0):
    """Two spaces part cells. Figures keep their right edge, text its left, and «text» its centre.

    With `rotation`, the page is drawn sideways so that it is displayed upright.
    """
    document = pymupdf.open()
    for sketch in sketches:
        page = document.new_page(width=700, height=700)
        writer = pymupdf.TextWriter(page.rect)
        for index, line in enumerate(dedent(sketch).strip("\n").splitlines()):
            for cell in re.finditer(r"\S+(?: \S+)*", line):
                text = cell[0].strip("«»")
                spare = len(cell[0]) * CHARACTER - _font().text_length(text, SIZE)
                x = LEFT + cell.start() * CHARACTER + spare * _alignment(cell)
                writer.append((x, TOP + index * LEADING), text, _font(), SIZE)
        writer.write_text(page, morph=(pymupdf.Point(350, 350), pymupdf.Matrix(rotation)))
        page.set_rotation(rotation)
    document.save(path)
    return path


def scanned(path, dpi=300):
    """A copy of the PDF that holds only pictures of its pages."""
    scan = pymupdf.open()
    for page in pymupdf.open(path):
        copy = scan.new_page(width=page.rect.width, height=page.rect.height)
        copy.insert_image(copy.rect, pixmap=page.get_pixmap(dpi=dpi, colorspace="gray"))
    scan.save(target := f"{path}-scan.pdf")
    return target


def _alignment(cell):
    if cell[0].startswith("«"):
        return 0.5
    return 1 if cell.start() > 6 and _FIGURE.fullmatch(cell[0]) else 0
