"""What a pack holds for one PDF: pictures, a compact report, and perhaps a highlighted copy."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import PageFailed, WriteFailed
from pdfvision_gui.core.highlight import Highlight
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.formats.json_text import to_json
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.manifest import Exhibit, PackedSource
from pdfvision_gui.formats.plain import printable
from pdfvision_gui.formats.reports.matches import match_json
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.export.report import Report, compact_report
from pdfvision_gui.services.pack.exhibits import draw_exhibits
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.workers.pack_tasks import write_highlighted

_LONGEST_NAME = 40
_COPY_SECONDS = 600.0


class Dossier:
    def __init__(self, number: int, document: Document, entries: Iterable[Entry]) -> None:
        self._document = document
        self._name = f"{number}-{_portable(document.file.path)}"
        self._folder = f"documents/{self._name}"
        sha256 = document.file.sha256
        self._queries: dict[str, int] = {}
        self._cited: list[tuple[Entry, Evidence]] = []
        for entry in entries:
            if entry.finding and entry.finding.sha256 == sha256 and not entry.finding.error:
                self._add_queries(entry.claim.quote, entry.claim.figure)
            self._cited += ((entry, piece) for piece in entry.evidence if piece.sha256 == sha256)
        self._add_queries(*(_query(piece) for _, piece in self._cited if piece.hit))
        self._exhibits: dict[str, Exhibit] = {}

    def write(self, pack: Path, step: Callable[[], None], *, highlighted: bool) -> PackedSource:
        """`step` is called after each piece of evidence."""
        document = self._document
        (pack / self._folder).mkdir(parents=True)
        pieces = {_identity(piece): piece for _, piece in self._cited}
        drawn = draw_exhibits(document, pieces.values(), pack, self._folder)
        for identity, exhibit in zip(pieces, drawn, strict=True):
            self._exhibits[identity] = exhibit
            step()
        report = f"{self._folder}/report.json"
        (pack / report).write_bytes(to_json(self._report(pieces.values())).encode())
        pictures = (p for e in self._exhibits.values() for p in (e.crop, e.proof) if p)
        return PackedSource(
            document.file.path,
            document.file.sha256,
            document.info.page_count,
            report,
            self._write_copy(pack) if highlighted else None,
            tuple(dict.fromkeys(pictures)),
        )

    @property
    def piece_count(self) -> int:
        return len({_identity(piece) for _, piece in self._cited})

    def exhibit(self, piece: Evidence) -> Exhibit:
        return self._exhibits[_identity(piece)]

    def _add_queries(self, *texts: str | None) -> None:
        for text in filter(None, texts):
            self._queries.setdefault(text, len(self._queries))

    def _report(self, pieces: Iterable[Evidence]) -> Report:
        ordered = sorted(pieces, key=lambda piece: (piece.page, piece.region.top))
        by_ocr = {piece.page for piece in ordered if piece.hit and piece.hit.source is Source.OCR}
        pages = (
            page._replace(needs_ocr=page.needs_ocr and page.number not in by_ocr)
            for page in search(self._document, ())
        )
        report = compact_report(self._document, list(self._queries), pages)
        for piece in ordered:
            if piece.hit:
                match = match_json(piece.hit._replace(query_index=self._queries[_query(piece)]))
                report["matches"].append(match | self._picture_keys(piece))
            else:
                region = {"page": piece.page, "region": piece.region.to_json(), "text": piece.text}
                report.setdefault("regions", []).append(region | self._picture_keys(piece))
        report["totalMatches"] = len(report["matches"])
        return report

    def _picture_keys(self, piece: Evidence) -> Report:
        crop, proof, _ = self.exhibit(piece)
        keys: Report = {"image": Path(crop.path).name} if crop else {}
        if proof:
            regions = [{"page": s.page, "region": s.region.to_json()} for s in proof.strips]
            keys["proof"] = {"image": Path(proof.path).name, "regions": regions}
        return keys

    def _write_copy(self, pack: Path) -> str:
        path = f"{self._folder}/{self._name}-highlighted.pdf"
        drawn = [(entry, piece) for entry, piece in self._cited if self.exhibit(piece).crop]
        marks = [highlight for cited in drawn for highlight in _highlights(*cited)]
        job = self._document.submit(
            write_highlighted, marks, str(pack / path), seconds=_COPY_SECONDS
        )
        try:
            job.result()
        except PageFailed as error:
            raise WriteFailed(
                f"{Path(self._document.file.path).name} could not be copied. {error.cause}",
                "Write the pack without highlighted PDFs.",
            ) from None
        return path


def _highlights(entry: Entry, piece: Evidence) -> Iterator[Highlight]:
    claim = entry.claim
    lines = [
        ": ".join(filter(None, [claim.id, claim.statement or claim.quote or claim.figure])),
        f"Check: {wording.status_caption(entry)}. {entry.finding.reason if entry.finding else ''}",
        f"Verdict: {wording.verdict_caption(entry)}. {entry.note}",
    ]
    said = printable(entry.reviewer), printable("\n".join(line.strip() for line in lines))
    yield Highlight(piece.page, piece.boxes or (piece.region,), bool(piece.boxes), *said)
    if piece.hit and piece.hit.continues:
        yield Highlight(*piece.hit.continues, True, *said)


def _query(piece: Evidence) -> str:
    return piece.query or piece.text


def _identity(piece: Evidence) -> str:
    """Evidence cannot be hashed, as its details are mappings."""
    return repr(piece)


def _portable(path: str) -> str:
    """A name that survives every file system, archive and address bar."""
    letters = normalize("NFKD", PureWindowsPath(path).stem).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9]+", "-", letters)[:_LONGEST_NAME].strip("-") or "document"
