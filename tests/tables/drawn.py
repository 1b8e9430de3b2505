"""Pages with ruled and striped tables, and ways to look at what was read from them."""

import pymupdf

from tests.figures.sketches import CHARACTER, LEADING, LEFT, TOP, sketched_pdf

INCOME = """
    Example Trading Ltd
    Statement of Income
    (In millions of dollars, except per share)

                                «Three Months Ended»     «Six Months Ended»
                                     «June 30,»              «June 30,»
                                  2023        2022        2023        2022
    Revenue:
      Products               $   8,420   $   7,491   $  16,001   $  14,870
      Services                     909         849       1,790       1,655
    Total revenue                9,329       8,340      17,791      16,525
    Selling, general and
      administrative costs     (1,577)     (1,373)     (3,020)           —
    Margin                       22.5%       21.0%       22.1%       20.4%
    """


def grid(table):
    """The text at each place. A cell that spans stands in its first."""
    rows = [[""] * len(table.columns) for _ in table.rows]
    for cell in table.cells:
        rows[cell.row][cell.column] = cell.text
    return rows


def headers(table):
    return [[cell.text for cell in table.headers(at)] for at in range(len(table.columns))]


def spanning(table):
    cells = (cell for cell in table.cells if cell.row_span > 1 or cell.column_span > 1)
    return {cell.text: (cell.row_span, cell.column_span) for cell in cells}


def ruled_pdf(path, cells, widths, heights, *, one_path=False, rotation=0):
    """Each cell is (row, column, text), or that with its row span and column span."""
    page = pymupdf.open().new_page()
    xs = [60 + sum(widths[:index]) for index in range(len(widths) + 1)]
    ys = [100 + sum(heights[:index]) for index in range(len(heights) + 1)]
    shape = page.new_shape()
    for row, column, text, *spans in cells:
        down, across = spans or (1, 1)
        box = pymupdf.Rect(xs[column], ys[row], xs[column + across], ys[row + down])
        shape.draw_rect(box)
        if not one_path:
            shape.finish(width=0.5)
        lines = text.split("\n")
        top = (box.y0 + box.y1) / 2 - 5.5 * len(lines) + 8.5
        page.insert_text((box.x0 + 3, top), lines, fontsize=9, lineheight=11 / 9)
    shape.finish(width=0.5)
    shape.commit()
    page.set_rotation(rotation)
    page.parent.save(path)
    return path


def decorated_pdf(path, sketch, *, rules=(), stripes=()):
    """A rule is (line, first character, last) and runs under that line; a stripe (first, last)."""
    document = pymupdf.open(sketched_pdf(f"{path}.plain.pdf", sketch))
    page = document[0]
    for line, first, last in rules:
        y = TOP + line * LEADING + 3
        page.draw_line((LEFT + first * CHARACTER, y), (LEFT + last * CHARACTER, y), width=0.5)
    for first, last in stripes:
        band = pymupdf.Rect(
            LEFT - 2, TOP + (first - 1) * LEADING + 3, 500, TOP + last * LEADING + 3
        )
        page.draw_rect(band, color=None, fill=(0.8, 0.93, 1), overlay=False)
    document.save(path)
    return path
