"""A passage that a retriever handed to a model, placed by the metadata that its loader gave it."""

from __future__ import annotations

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.formats.citations import docling, own, values
from pdfvision_gui.formats.citations.values import Json


def claims(where: str, words: object, metadata: Json, *, from_zero: bool = False) -> list[Claim]:
    """One, unless it is too long for one quote. `from_zero` is how `page` is counted."""
    chunk_meta = metadata.get("dl_meta", metadata)
    if docling.is_chunk(chunk := {"text": words, "meta": chunk_meta}):
        return list(docling.chunk_claims(where, chunk))
    cells = own.RowValues(own.place_keys(metadata, from_zero=from_zero))
    file, pages = cells.place()
    if not isinstance(words, str | None):
        cells.problems.append(f"{values.shortened(words)} stands where text belongs.")
    if cells.problems:
        return [Claim("", file, problem=f"{where}: {cells.problems[0]}")]
    return [
        Claim("", file, pages.numbers, part or None, page_label=pages.label)
        for part in _within_limit(str(words or "").strip())
    ]


def _within_limit(words: str) -> list[str]:
    """Loaders give whole pages, and even whole documents."""
    parts = []
    while len(words) > QUERY_LENGTH:
        breaks = (words.rfind(gap, 1, QUERY_LENGTH) for gap in ("\n", " "))
        cut = next((at for at in breaks if at > 0), QUERY_LENGTH)
        parts.append(words[:cut].strip())
        words = words[cut:].strip()
    return [*parts, words]
