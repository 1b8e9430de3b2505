"""Write a pack: all of it, or after a failure nothing."""

from __future__ import annotations

import hashlib
import logging
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from unicodedata import normalize

from msgspec.structs import replace

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Check
from pdfvision_gui.core.claims.review import Entry, now
from pdfvision_gui.core.errors import FileChanged, OcrUnavailable, PdfVisionError
from pdfvision_gui.core.version import __version__
from pdfvision_gui.formats.pack import manifest as names
from pdfvision_gui.formats.pack.manifest import Exhibit, Manifest, PackedClaim, PackedSource
from pdfvision_gui.formats.pack.paths import file_name, without_paths
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.ocr import ocr_key
from pdfvision_gui.services.export.report import Progress
from pdfvision_gui.services.pack import workpapers
from pdfvision_gui.services.pack.exhibits import draw_exhibits, exhibits_of
from pdfvision_gui.services.pack.hidden_text import concealing_pages, visible_only
from pdfvision_gui.store.files import require_free, staged_folder
from pdfvision_gui.store.pack_sources import remember_paths
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.tasks import renderer_version

OpenSource = Callable[[str, str], Document]
"""Opens a PDF, given the path and the SHA-256 that were written down for it."""

_KEPT_HITS = 5
"""For the quote, and again for the figure: a short one may stand on every page."""
_LONGEST_NAME = 40
_log = logging.getLogger(__name__)


def write_pack(
    folder: Path,
    entries: Sequence[Entry],
    open_source: OpenSource,
    *,
    memo: Memo | None = None,
    word_original: bytes | None = None,
    searched: Iterable[Document] = (),
    ocr_language: str = "eng",
    title: str = "",
    highlighted_pdfs: bool = False,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Path:
    """Returns the pack's page. Setting `cancel` raises `CancelledError`.

    `searched` are all the PDFs that `memo` was checked against. Without `word_original`, a Word
    memo is read again from its file.
    """
    require_free(folder)
    cited = _cited_documents(entries, open_source)
    others = (each for each in searched if not (memo and each.file.path == memo.file))
    documents = {each.file.sha256: each for each in others} | cited
    _require_unchanged(documents.values())
    if memo:
        entries = sorted(entries, key=lambda entry: entry.claim.span or (len(memo.text), 0))
    shared = [_to_share(entry, cited) for entry in entries]
    claims = [PackedClaim(n, e, tuple(exhibits_of(e))) for n, e in enumerate(shared, 1)]
    original = _word_original(memo, word_original) if memo else None
    steps = _ProgressSteps(sum(len(claim.exhibits) for claim in claims) + 1, progress, cancel)
    with _workers(documents.values()) as pool, staged_folder(folder) as stage:
        sources = [
            _source(number, document, sha256 in cited, highlighted_pdfs)
            for number, (sha256, document) in enumerate(documents.items(), 1)
        ]
        manifest = Manifest(
            format=names.FORMAT,
            version=names.VERSION,
            title=title,
            created_at=now(),
            versions={names.PROGRAM: __version__, "MuPDF": pool.submit(renderer_version).result()},
            sources=tuple(sources),
            claims=tuple(claims),
            memo=memo and replace(memo, file=file_name(memo.file)),
            has_word_copy=bool(original),
            ocr_language=ocr_language,
            ocr_engine=ocr_engine(ocr_language),
        )
        manifest = _with_pictures(manifest, documents, stage, steps)
        _write_source_files(manifest, documents, stage, steps)
        _write_overviews(manifest, original, stage, pool)
        _seal(manifest, stage)
        _require_unchanged(cited.values())
        steps.advance(1)
    remember_paths({sha256: document.file.path for sha256, document in documents.items()})
    _log.info("Wrote a pack of %d claims from %d PDFs", len(claims), len(documents))
    return folder / names.PAGE


def ocr_engine(language: str) -> str | None:
    with suppress(OcrUnavailable):
        return ocr_key(language)
    return None


class _ProgressSteps:
    def __init__(
        self, total: int, progress: Progress | None, cancel: threading.Event | None
    ) -> None:
        self._done, self._total, self._progress, self._cancel = 0, total, progress, cancel

    def advance(self, count: int) -> None:
        if self._cancel and self._cancel.is_set():
            raise CancelledError
        self._done += count
        if self._progress and count:
            self._progress(self._done, self._total)


@contextmanager
def _workers(documents: Iterable[Document]) -> Iterator[WorkerPool]:
    """Those of the sources. A pack without any still needs one, to typeset its memo."""
    if document := next(iter(documents), None):
        yield document.engine.pool
    else:
        with Engine(use_cache=False, workers=1) as engine:
            yield engine.pool


def _cited_documents(entries: Sequence[Entry], open_source: OpenSource) -> dict[str, Document]:
    """Also those in which nothing was found: the pack says what was searched."""
    documents = {}
    for holder in (each for entry in entries for each in (entry.check, *entry.evidence)):
        if holder and holder.file and holder.sha256 and holder.sha256 not in documents:
            document = documents[holder.sha256] = open_source(holder.file, holder.sha256)
            if document.file.sha256 != holder.sha256:
                raise _changed(holder.file)
    return documents


def _require_unchanged(documents: Iterable[Document]) -> None:
    for document in documents:
        try:
            document.require_unchanged(rehash=True)
        except FileChanged:
            raise _changed(document.file.path) from None


def _changed(path: str) -> FileChanged:
    return FileChanged(
        f"{file_name(path)} has changed since its claims were checked.",
        "Check them again, or put the old version back.",
    )


def _to_share(entry: Entry, documents: dict[str, Document]) -> Entry:
    attached = tuple(visible_only(documents[hit.sha256], hit) for hit in entry.attached)
    check = entry.check and _with_best_hits(entry.check)
    return without_paths(replace(entry, check=check, attached=attached, recheck=None))


def _with_best_hits(check: Check) -> Check:
    seen: Counter[int] = Counter()
    kept = []
    for hit in check.hits:
        seen[hit.query_index] += 1
        if seen[hit.query_index] <= _KEPT_HITS:
            kept.append(hit)
    return replace(check, hits=tuple(kept))


def _word_original(memo: Memo, given: bytes | None) -> bytes | None:
    """None unless it is a Word document that still says what was checked."""
    if not (given or memo.file.lower().endswith(".docx")):
        return None
    from pdfvision_gui.formats.memos.word import WordMemo

    with suppress(OSError, PdfVisionError):
        data = given or Path(memo.file).read_bytes()
        if WordMemo(data).memo.text == memo.text:
            return data
    _log.warning("A Word memo was moved or changed, so its pack has no commented copy")
    return None


def _source(number: int, document: Document, is_cited: bool, highlighted: bool) -> PackedSource:
    name = Path(document.file.path).name
    source = PackedSource(name, document.file.sha256, document.info.page_count)
    if not is_cited:
        return source
    stem = f"{number}-{_portable(name)}"
    source = replace(source, report=f"documents/{stem}/report.json")
    if not highlighted:
        return source
    copy = f"documents/{stem}/{stem}-highlighted.pdf"
    return replace(source, highlighted=copy, flattened=concealing_pages(document))


def _portable(name: str) -> str:
    """A name that survives every file system, archive and address bar."""
    letters = normalize("NFKD", Path(name).stem).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9]+", "-", letters)[:_LONGEST_NAME].strip("-") or "document"


def _with_pictures(
    manifest: Manifest, documents: dict[str, Document], stage: Path, steps: _ProgressSteps
) -> Manifest:
    drawn: dict[Exhibit, Exhibit] = {}
    for source in manifest.sources:
        if source.report:
            folder = source.report.rpartition("/")[0]
            (stage / folder).mkdir(parents=True)
            exhibits = (exhibit for _, exhibit in manifest.exhibits_from(source))
            drawn |= draw_exhibits(documents[source.sha256], exhibits, stage, folder, steps.advance)
    claims = (replace(c, exhibits=tuple(drawn[e] for e in c.exhibits)) for c in manifest.claims)
    return replace(manifest, claims=tuple(claims))


def _write_source_files(
    manifest: Manifest, documents: dict[str, Document], stage: Path, steps: _ProgressSteps
) -> None:
    for source in manifest.sources:
        document = documents[source.sha256]
        if source.report:
            report = workpapers.source_report(manifest, source, document)
            (stage / source.report).write_bytes(names.encode(report))
        if source.highlighted:
            steps.advance(0)
            workpapers.write_highlighted_copy(
                manifest, source, document, stage / source.highlighted
            )


def _write_overviews(
    manifest: Manifest, word_original: bytes | None, stage: Path, pool: WorkerPool
) -> None:
    # Their libraries are slow to load, and opening a pack needs none of them.
    from pdfvision_gui.formats.pack.page import pack_page
    from pdfvision_gui.formats.pack.workbook import workbook

    (stage / names.PAGE).write_bytes(pack_page(manifest).encode())
    (stage / names.WORKBOOK).write_bytes(workbook(manifest, lambda p: (stage / p).read_bytes()))
    if manifest.memo:
        workpapers.write_ticked_memo(manifest, stage, stage / names.MEMO_PDF, pool)
    if word_original:
        from pdfvision_gui.formats.pack.word import commented

        (stage / names.MEMO_WORD).write_bytes(commented(word_original, manifest))


def _seal(manifest: Manifest, stage: Path) -> None:
    hashes = {path: _sha256((stage / path).read_bytes()) for path in sorted(manifest.paths())}
    encoded = names.encode(replace(manifest, files=hashes))
    (stage / names.MANIFEST).write_bytes(encoded)
    # As `sha256sum --check` reads it.
    (stage / names.CHECKSUM).write_bytes(f"{_sha256(encoded)}  {names.MANIFEST}\n".encode())


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
