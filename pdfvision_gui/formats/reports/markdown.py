"""Reports as Markdown, for people and for language models."""

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from msgspec.structs import asdict

from pdfvision_gui.core.geometry import Box, BoxJson
from pdfvision_gui.core.listings import Boxed, ListedField
from pdfvision_gui.core.page_ranges import format_ranges
from pdfvision_gui.core.text.page import TextStatus
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.markdown.escaping import bullets, inline, paragraphs, table
from pdfvision_gui.formats.reports.model import (
    CompactReport,
    DocumentReport,
    FailureReport,
    FullReport,
    MatchReport,
    PageDiagnostics,
    PageNumbers,
    PageReport,
    PageWarning,
    Report,
)

Columns = dict[str, object]
"""A row of a table, by the titles of its columns."""

_FLUSH_RIGHT = ("Page", "TargetPage")
_ONLY_WHEN_FILLED = ("File", "Page", "Region", "Notes", "Image", "Proof", "Hidden")


def to_markdown(report: Report) -> str:
    if isinstance(report, FailureReport):
        parts = [bullets({"Not searched": f"{report.message} {report.recovery}"})]
    else:
        parts = list(_compact(report) if isinstance(report, CompactReport) else _full(report))
    return "\n\n".join([f"# {inline(report.file)}", *filter(None, parts)]) + "\n"


def _compact(report: CompactReport) -> Iterator[str]:
    matches = report.matches
    pages = sorted({match.page for match in matches if not match.attachment})
    asked = ", ".join(f'"{query}"' for query in report.queries)
    where = f" on {_pages(pages).lower()} {', '.join(map(str, pages))}" if pages else ""
    units = (f"page {each.page}: {each.user_unit:g}" for each in report.page_user_units)
    yield bullets(
        {
            "Pages": report.total_pages,
            "Matches": f"{len(matches)} ({asked}){where}",
            "Page UserUnits": ", ".join(units),
            **_provenance(report),
        }
    )
    if matches:
        yield _table([_match(match, report.queries[match.query_index or 0]) for match in matches])
    if report.page_diagnostics:
        yield "## Page diagnostics"
        yield from _diagnostics(report.page_diagnostics)


def _pages(pages: Sequence[object]) -> str:
    return "Pages" if len(pages) > 1 else "Page"


def _diagnostics(pages: Sequence[PageDiagnostics]) -> Iterator[str]:
    """Pages with the same findings are listed together, so that a long scan takes a few lines."""
    alike: dict[tuple[str | None, TextStatus, str], list[int]] = {}
    for page in pages:
        findings = page.attachment, page.quality.native_text_status, _warnings(page.warnings)
        alike.setdefault(findings, []).append(page.page)
    for (attachment, status, warnings), numbers in alike.items():
        inside = f" of {inline(attachment)}" if attachment else ""
        yield f"### {_pages(numbers)} {format_ranges(numbers)}{inside}: {status}"
        yield warnings


def _provenance(report: DocumentReport) -> Columns:
    coverage = "every selected page was searched"
    if not report.coverage_complete:
        pages = counted(report.unsearchable_pages or 0, "selected page")
        coverage = (
            f"INCOMPLETE. {pages} could not be searched in full, so a miss does not show absence."
        )
    unread = format_ranges(report.pages_needing_ocr or ())
    return {
        "Coverage": coverage,
        "Pages needing OCR": unread and f"{unread} (add --ocr)",
        "Unreadable source": report.unreadable_source and report.unreadable_source.message,
        "SHA-256": report.sha256,
    }


def _full(report: FullReport) -> Iterator[str]:
    metadata = {name.title(): value for name, value in asdict(report.metadata).items()}
    yield bullets({"Pages": report.total_pages, **metadata, **_provenance(report)})
    if report.overview:
        yield "## Overview"
        rows = [
            {"page": page.page, **_numbers(page, page.warning_count, page.match_count)}
            for page in report.overview
        ]
        names = list(dict.fromkeys(name for row in rows for name in row))
        header = [name.title() for name in names]
        yield table(header, (map(row.get, names) for row in rows), numeric=header)
    for page in report.pages:
        yield from _page(page)
    for inner in report.attachments:
        yield f"# Attachment {inline(inner.attachment or '')}"
        yield from _full(inner)


def _page(page: PageReport) -> Iterator[str]:
    numbers = _numbers(
        page, len(page.warnings), None if page.matches is None else len(page.matches)
    )
    label = {"label": page.page_label} if page.page_label else {}
    line = " · ".join(f"{name}: {value}" for name, value in {**label, **numbers}.items())
    yield from ("---", f"## Page {page.page}", f"_{inline(line)}_", paragraphs(page.text))
    for title, body in _sections(page):
        yield from (f"### {title}", body)
    if page.image:
        yield f"![Page {page.page}]({quote(page.image, safe='/:', errors='surrogateescape')})"


def _numbers(page: PageNumbers, warnings: int, matches: int | None) -> Columns:
    status = page.quality.native_text_status
    numbers = {
        "chars": page.char_count,
        "images": page.image_count,
        "coverage": f"{page.text_coverage:.0%}",
        "vectors": page.vector_count or None,
        "fields": page.form_field_count,
        "links": page.link_count,
        "annotations": page.annotation_count,
        "warnings": warnings or None,
        "matches": matches,
        "native": None if status is TextStatus.OK else status,
        "visual": page.quality.visual_status,
        "rotation": page.rotation or None,
        "UserUnit": page.user_unit,
        "size": f"{page.width:g}×{page.height:g}{'' if page.user_unit else 'pt'}",
    }
    return {name: value for name, value in numbers.items() if value is not None}


def _sections(page: PageReport) -> Iterator[tuple[str, str]]:
    """The title and body of each list that the page has."""
    if page.matches is not None:
        rows = [{**_match(match, match.query), "Page": None} for match in page.matches]
        yield "Search matches", _table(rows)
    if page.form_fields is not None:
        yield "Form fields", _table([_field(field) for field in page.form_fields])
    if page.links is not None:
        rows = [
            _row(link, Type=link.type, Text=link.text, Target=link.target, TargetPage=link.page)
            for link in page.links
        ]
        yield "Links", _table(rows)
    if page.annotations is not None:
        rows = [
            _row(note, Type=note.subtype, Contents=note.contents, Title=note.title)
            | {"Hidden": note.hidden}
            for note in page.annotations
        ]
        yield "Annotations", _table(rows)
    if page.visual_regions is not None:
        rows = [
            _row(
                region,
                ID=region.id,
                Kind=region.kind,
                Reason=region.reason,
                Image=region.image,
                Text=" / ".join(each.text for each in region.associated_text or ()),
            )
            for region in page.visual_regions
        ]
        yield "Visual regions", _table(rows)
    if page.layout:
        headings = (block for block in page.layout.blocks if block.level)
        yield (
            "Headings",
            _table([_row(each, Level=each.level, Text=each.text) for each in headings]),
        )
        for found in page.layout.tables or ():
            if texts := [[cell.text for cell in row.cells] for row in found.rows]:
                yield f"Table at {found.box.to_argument()}", table(texts[0], texts[1:])
    if ocr := page.ocr:
        yield f"OCR ({ocr.lang}, confidence {ocr.confidence:.0%})", paragraphs(ocr.text)
    if page.warnings:
        yield "Warnings", _warnings(page.warnings)


def _row(entry: Boxed, **columns: object) -> Columns:
    return {**columns, "BBox": entry.box.to_argument()}


def _field(field: ListedField) -> Columns:
    value = field.display_value or field.value
    if field.checked is not None:
        value = f"{'checked' if field.checked else 'unchecked'} ({field.export_value})"
    label = field.label and field.label.text
    row = _row(field, Type=field.type, Name=field.name, Label=label, Value=value)
    return row | {"Hidden": field.hidden}


def _match(match: MatchReport, query: str | None) -> Columns:
    return {
        "File": match.file,
        "Page": match.page,
        "Query": query,
        "Source": match.source,
        "Text": match.text,
        "Context": match.context,
        "BBox": _box(match.bbox),
        "Region": match.region and _box(match.region),
        "Notes": "; ".join(_notes(match)),
        "Image": match.image,
        "Proof": match.proof and match.proof.image,
    }


def _box(box: BoxJson) -> str:
    return Box.from_json(box).to_argument()


def _notes(match: MatchReport) -> Iterator[str]:
    """All that should make a reader look twice."""
    if match.attachment:
        yield f"in the attachment {match.attachment}"
    if match.hidden:
        yield f"HIDDEN from readers ({match.hidden})"
    if match.struck:
        yield "STRUCK OUT"
    if match.confidence is not None:
        yield f"OCR confidence {match.confidence:.0%}"
    if match.score is not None:
        yield f"score {match.score:g}"
    if match.continues:
        yield f"continues on page {match.continues.page}"
    if match.figure:
        yield match.figure.explanation
    if found := match.quote:
        yield "exact" if found.exact else "MATERIAL DIFFERENCE" if found.material else "differs"
        yield from (f'cited "{each.cited}", found "{each.found}"' for each in found.diff)


def _table(rows: Sequence[Columns]) -> str:
    if not rows:
        return "None."
    titles = [
        title
        for title in rows[0]
        if title not in _ONLY_WHEN_FILLED or any(row[title] for row in rows)
    ]
    return table(titles, ([row[title] for title in titles] for row in rows), _FLUSH_RIGHT)


def _warnings(warnings: Iterable[PageWarning]) -> str:
    return "\n".join(
        f"> **{warning.severity}** ({warning.code}): {inline(warning.message)}"
        for warning in warnings
    )
