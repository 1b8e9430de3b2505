"""Reports as Markdown, for people and for language models."""

import json
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from pdfvision_gui.core.page_ranges import format_ranges
from pdfvision_gui.formats.markdown.escaping import bullets, inline, paragraphs, table
from pdfvision_gui.formats.reports.markdown_tables import match_table, page_sections

Record = dict[str, Any]


def to_markdown(report: Record) -> str:
    if "error" in report:
        parts = [bullets({"Not searched": f"{report['message']} {report['recovery']}"})]
    else:
        parts = list(_compact(report) if "queries" in report else _full(report))
    return "\n\n".join([f"# {inline(report['file'])}", *filter(None, parts)]) + "\n"


def _compact(report: Record) -> Iterator[str]:
    matches = report["matches"]
    pages = sorted({match["page"] for match in matches})
    asked = ", ".join(f'"{query}"' for query in report["queries"])
    where = f" on page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}" if pages else ""
    units = (f"page {each['page']}: {each['userUnit']}" for each in report.get("pageUserUnits", ()))
    yield bullets(
        {
            "Pages": report["totalPages"],
            "Matches": f"{len(matches)} ({asked}){where}",
            "Page UserUnits": ", ".join(units),
            **_provenance(report),
        }
    )
    if matches:
        named = [{**match, "query": report["queries"][match["queryIndex"]]} for match in matches]
        yield match_table(named, compact=True)
    if "pageDiagnostics" in report:
        yield "## Page diagnostics"
        yield from _diagnostics(report["pageDiagnostics"])


def _diagnostics(pages: Sequence[Record]) -> Iterator[str]:
    """Pages with the same findings are listed together, so that a long scan takes a few lines."""
    alike: dict[str, list[Record]] = {}
    for page in pages:
        alike.setdefault(json.dumps({**page, "page": None}), []).append(page)
    for group in alike.values():
        numbers = format_ranges(page["page"] for page in group)
        status = group[0]["quality"]["nativeTextStatus"]
        yield f"### Page{'s' * (len(group) > 1)} {numbers}: {status}"
        yield _warnings(group[0])


def _provenance(report: Record) -> Record:
    coverage = "every selected page was searched"
    if not report["coverageComplete"]:
        count = report["unsearchablePages"]
        coverage = (
            f"INCOMPLETE. {count} selected page{'s' * (count != 1)} could not be searched in full,"
            " so a miss does not show absence."
        )
    unread = format_ranges(report["pagesNeedingOcr"])
    return {
        "Coverage": coverage,
        "Pages needing OCR": unread and f"{unread} (add --ocr)",
        "Unreadable source": report.get("unreadableSource", {}).get("message"),
        "SHA-256": report["sha256"],
    }


def _full(report: Record) -> Iterator[str]:
    metadata = {name.title(): value for name, value in report["metadata"].items()}
    yield bullets({"Pages": report["totalPages"], **metadata, **_provenance(report)})
    if "overview" in report:
        yield "## Overview"
        facts = [{"page": entry["page"], **_facts(entry)} for entry in report["overview"]]
        names = list(dict.fromkeys(name for row in facts for name in row))
        header = [name.title() for name in names]
        yield table(header, (map(row.get, names) for row in facts), numeric=header)
    for page in report["pages"]:
        yield from _page(page)


def _page(page: Record) -> Iterator[str]:
    counts = {"warningCount": len(page.get("warnings", ()))}
    if "matches" in page:
        counts["matchCount"] = len(page["matches"])
    facts = " · ".join(f"{name}: {value}" for name, value in _facts(page | counts).items())
    yield from ("---", f"## Page {page['page']}", f"_{inline(facts)}_", paragraphs(page["text"]))
    for title, body in page_sections(page):
        yield from (f"### {title}", body)
    if "warnings" in page:
        yield from ("### Warnings", _warnings(page))
    if "image" in page:
        yield f"![Page {page['page']}]({quote(page['image'], safe='/:', errors='surrogateescape')})"


def _facts(page: Record) -> Record:
    status = page["quality"]["nativeTextStatus"]
    facts = {
        "label": page.get("pageLabel"),
        "chars": page["charCount"],
        "images": page["imageCount"],
        "coverage": f"{page['textCoverage']:.0%}",
        "vectors": page["vectorCount"] or None,
        "fields": page.get("formFieldCount"),
        "links": page.get("linkCount"),
        "annotations": page.get("annotationCount"),
        "warnings": page.get("warningCount") or None,
        "matches": page.get("matchCount"),
        "native": None if status == "ok" else status,
        "visual": page["quality"].get("visualStatus"),
        "rotation": page.get("rotation"),
        "UserUnit": page.get("userUnit"),
        "size": f"{page['width']}×{page['height']}{'' if 'userUnit' in page else 'pt'}",
    }
    return {name: value for name, value in facts.items() if value is not None}


def _warnings(page: Record) -> str:
    return "\n".join(
        f"> **{warning['severity']}** ({warning['code']}): {inline(warning['message'])}"
        for warning in page.get("warnings", ())
    )
