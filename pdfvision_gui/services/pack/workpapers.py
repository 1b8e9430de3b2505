"""Make the files that show a manifest. Writing a pack and verifying it both do that."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from pdfvision_gui.core.errors import PageFailed, WriteFailed
from pdfvision_gui.core.highlight import Highlight
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.manifest import Exhibit, Manifest, PackedClaim, PackedSource
from pdfvision_gui.formats.plain import one_line, printable
from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.formats.reports.model import CompactReport, DrawnRegion, PageRegion, ProofCrop
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.export.report import compact_report
from pdfvision_gui.services.pack.hidden_text import seen_words
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.tasks import write_highlighted, write_typeset

WHOLE_PDF_SECONDS = 600.0


def source_report(manifest: Manifest, source: PackedSource, document: Document) -> CompactReport:
    """Its matches are the evidence, and its coverage is that of the whole PDF."""
    exhibits = sorted(
        dict.fromkeys(exhibit for _, exhibit in manifest.exhibits_from(source)),
        key=lambda exhibit: (exhibit.hit.page, exhibit.region.top),
    )
    asked = [
        text
        for entry in manifest.entries
        if entry.check and entry.check.sha256 == source.sha256 and not entry.check.error
        for text in (entry.claim.quote, entry.claim.figure)
        if text
    ]
    asked += (_query(exhibit.hit) for exhibit in exhibits if exhibit.hit.boxes)
    queries = {text: index for index, text in enumerate(dict.fromkeys(asked))}
    by_ocr = {exhibit.hit.page for exhibit in exhibits if exhibit.hit.source is Source.OCR}
    pages = (
        page._replace(needs_ocr=page.needs_ocr and page.number not in by_ocr)
        for page in search(document, ())
    )
    report = compact_report(document, list(queries), pages)
    for exhibit in exhibits:
        hit = replace(exhibit.hit, region=exhibit.region)
        if hit.boxes:
            report.matches.append(match_report(replace(hit, query_index=queries[_query(hit)])))
        else:
            report.regions.append(DrawnRegion(hit.page, hit.region.to_json(), hit.text))
        listed = (report.matches if hit.boxes else report.regions)[-1]
        listed.image = Path(exhibit.crop.path).name if exhibit.crop else None
        if proof := exhibit.proof:
            regions = [PageRegion(strip.page, strip.region.to_json()) for strip in proof.strips]
            listed.proof = ProofCrop(Path(proof.path).name, regions)
    report.file, report.total_matches = source.file, len(report.matches)
    return report


def write_highlighted_copy(
    manifest: Manifest, source: PackedSource, document: Document, target: Path
) -> None:
    marks = [mark for shown in manifest.exhibits_from(source) for mark in highlights(*shown)]
    password = document.file.password if document.info.needs_password else None
    how = marks, seen_words(document, source.flattened), str(target), password
    try:
        document.submit(write_highlighted, *how, seconds=WHOLE_PDF_SECONDS).result()
    except PageFailed as error:
        raise WriteFailed(
            f"{source.file} could not be copied. {error.cause}",
            "Write the pack without highlighted PDFs.",
        ) from None


def highlights(packed: PackedClaim, exhibit: Exhibit) -> Iterator[Highlight]:
    """None for evidence that cannot be drawn, or that stands in a PDF inside the source."""
    hit, entry = exhibit.hit, packed.entry
    if not exhibit.crop or hit.attachment:
        return
    mark = Highlight(
        page=hit.page,
        boxes=hit.boxes or (hit.region,),
        of_words=bool(hit.boxes),
        number=packed.number,
        outcome=entry.outcome,
        bookmark=wording.bookmark(packed),
        author=printable(entry.reviewer),
        comment=wording.comment(packed),
    )
    yield mark
    if hit.continues:
        yield mark._replace(page=hit.continues.page, boxes=hit.continues.boxes)


def write_ticked_memo(manifest: Manifest, pictures: Path, target: Path, pool: WorkerPool) -> None:
    """`pictures` is the folder from which the manifest's paths lead."""
    from pdfvision_gui.formats.pack.page import ticked_memo, ticked_memo_style

    title = one_line(wording.title(manifest))
    how = ticked_memo(manifest), ticked_memo_style(), title, str(pictures), str(target)
    try:
        pool.submit(partial(write_typeset, *how), seconds=WHOLE_PDF_SECONDS).result()
    except PageFailed as error:
        raise WriteFailed(f"The memo could not be typeset. {error.cause}") from None


def _query(hit: Hit) -> str:
    return hit.query or hit.text
