"""The lists of a report as Markdown tables."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pdfvision_gui.formats.markdown.escaping import paragraphs, table

Record = dict[str, Any]
Columns = dict[str, Callable[[Record], object]]

_FLUSH_RIGHT = ("Page", "TargetPage")
_ONLY_WHEN_FILLED = ("Notes", "Image", "Proof", "Hidden")


def _box(box: Record) -> str:
    return ",".join(str(box[key]) for key in ("x", "y", "width", "height"))


def _keys(**names: str) -> Columns:
    def getter(key: str) -> Callable[[Record], object]:
        return lambda record: record.get(key)

    return {title: getter(key) for title, key in names.items()}


def _field_value(field: Record) -> object:
    if "checked" in field:
        return f"{'checked' if field['checked'] else 'unchecked'} ({field['exportValue']})"
    return field.get("displayValue", field.get("value"))


_LISTS: dict[str, tuple[str, Columns]] = {
    "formFields": (
        "Form fields",
        {
            **_keys(Type="type", Name="name"),
            "Label": lambda field: field.get("label", {}).get("text"),
            "Value": _field_value,
        },
    ),
    "links": ("Links", _keys(Type="type", Text="text", Target="target", TargetPage="page")),
    "annotations": ("Annotations", _keys(Type="subtype", Contents="contents", Title="title")),
    "visualRegions": (
        "Visual regions",
        {
            **_keys(ID="id", Kind="kind", Reason="reason", Image="image"),
            "Text": lambda region: " / ".join(each["text"] for each in region["associatedText"]),
        },
    ),
}


def page_sections(page: Record) -> Iterator[tuple[str, str]]:
    """The title and body of each list that a page of the full report has."""
    if "matches" in page:
        yield "Search matches", match_table(page["matches"], compact=False)
    for key, (title, columns) in _LISTS.items():
        if key in page:
            yield title, _table(page[key], {**columns, "BBox": _box, **_keys(Hidden="hidden")})
    if "layout" in page:
        headings = [block for block in page["layout"]["blocks"] if "level" in block]
        yield "Headings", _table(headings, {**_keys(Level="level", Text="text"), "BBox": _box})
        for found in page["layout"]["tables"]:
            if rows := [[cell["text"] for cell in row["cells"]] for row in found["rows"]]:
                yield f"Table at {_box(found)}", table(rows[0], rows[1:])
    if ocr := page.get("ocr"):
        yield f"OCR ({ocr['lang']}, confidence {ocr['confidence']:.0%})", paragraphs(ocr["text"])


def match_table(matches: Sequence[Record], *, compact: bool) -> str:
    columns: Columns = {
        **_keys(Page="page", Query="query", Source="source", Text="text", Context="context"),
        "BBox": lambda match: _box(match["bbox"]),
        "Region": lambda match: _box(match["region"]),
        "Notes": lambda match: "; ".join(_notes(match)),
        **_keys(Image="image"),
        "Proof": lambda match: match.get("proof", {}).get("image"),
    }
    if not compact:
        del columns["Page"], columns["Region"]
    return _table(matches, columns)


def _table(records: Sequence[Record], columns: Columns) -> str:
    shown = {
        title: cell
        for title, cell in columns.items()
        if title not in _ONLY_WHEN_FILLED or any(map(cell, records))
    }
    rows = ([cell(record) for cell in shown.values()] for record in records)
    return table(list(shown), rows, _FLUSH_RIGHT) if records else "None."


def _notes(match: Record) -> Iterator[str]:
    """All that should make a reader look twice."""
    if "hidden" in match:
        yield f"HIDDEN from readers ({match['hidden']})"
    if "confidence" in match:
        yield f"OCR confidence {match['confidence']:.0%}"
    if "continues" in match:
        yield f"continues on page {match['continues']['page']}"
    if figure := match.get("figure"):
        yield figure["explanation"]
    if quote := match.get("quote"):
        yield (
            "exact" if quote["exact"] else "MATERIAL DIFFERENCE" if quote["material"] else "differs"
        )
        yield from (f'cited "{each["cited"]}", found "{each["found"]}"' for each in quote["diff"])
