"""Markdown in which text from a PDF or a user stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence

from pdfvision_gui.formats.plain import one_line

# Only what could start markup, so that the source stays readable and searchable.
_INLINE = re.compile(r"[\\`*~|]|(?<=\])[(:]|<(?!\s)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^\d{1,9}(?=[.)](?: |$))|^(?=[#>]|[+-](?: |$)|=+$|[-:][-: ]*$)")


def inline(text: object) -> str:
    return _INLINE.sub(r"\\\g<0>", one_line(str(text)))


def paragraphs(text: str) -> str:
    """Keeps the lines. Even `7.` is escaped, since a list would renumber it."""
    return "\n".join(_BLOCK_START.sub(r"\g<0>\\", inline(line)) for line in text.split("\n"))


def bullets(facts: Mapping[str, object]) -> str:
    return "\n".join(f"- **{name}:** {inline(value)}" for name, value in facts.items() if value)


def table(
    header: Sequence[str], rows: Iterable[Iterable[object]], numeric: Sequence[str] = ()
) -> str:
    """Columns named in `numeric` stand flush right."""
    rule = ["---:" if name in numeric else "---" for name in header]
    cells = (["" if cell is None else inline(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (map(inline, header), rule, *cells))
