"""Write a pack: all of it, or after a failure nothing."""

from __future__ import annotations

import hashlib
import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path

from pdfvision_gui.core.claims.review import Entry, now
from pdfvision_gui.core.errors import FileChanged, WriteFailed
from pdfvision_gui.core.version import __version__
from pdfvision_gui.formats.pack.manifest import (
    CHECKSUM,
    MANIFEST,
    PAGE,
    Manifest,
    PackedClaim,
    file_name,
)
from pdfvision_gui.formats.pack.page import pack_page
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.export.report import Progress
from pdfvision_gui.services.pack.dossier import Dossier
from pdfvision_gui.services.pack.reading import PackFolder
from pdfvision_gui.store.files import staged_folder
from pdfvision_gui.workers.pack_tasks import renderer_version

OpenSource = Callable[[str, str], Document]
"""Opens a PDF, given the path and the SHA-256 that were written down for it."""


def require_free(folder: Path) -> None:
    """Lets a caller refuse before the work that leads up to `write_pack`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise WriteFailed(f"{folder} already holds something.", "Choose a new or empty folder.")


def write_pack(
    folder: Path,
    entries: Sequence[Entry],
    open_source: OpenSource,
    *,
    title: str = "",
    highlighted_pdfs: bool = False,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Path:
    """Returns the pack's page. Setting `cancel` raises `CancelledError`."""
    from pdfvision_gui.formats.pack.workbook import write_workbook

    require_free(folder)
    documents = _documents(entries, open_source)
    dossiers = {
        document.file.sha256: Dossier(number, document, entries)
        for number, document in enumerate(documents, 1)
    }
    done, total = itertools.count(1), sum(d.piece_count for d in dossiers.values()) + 1

    def step() -> None:
        if cancel and cancel.is_set():
            raise CancelledError
        if progress:
            progress(next(done), total)

    versions = {"pdfvision-gui": __version__}
    if documents:
        versions["MuPDF"] = documents[0].submit(renderer_version).result()
    with staged_folder(folder) as stage:
        sources = [d.write(stage, step, highlighted=highlighted_pdfs) for d in dossiers.values()]
        claims = [
            PackedClaim(entry, tuple(dossiers[p.sha256].exhibit(p) for p in entry.evidence))
            for entry in entries
        ]
        manifest = Manifest(title, now(), versions, tuple(sources), tuple(claims), {})
        (stage / PAGE).write_bytes(pack_page(manifest).encode())
        write_workbook(stage, manifest)
        _seal(stage, manifest)
        step()
    return folder / PAGE


def _documents(entries: Sequence[Entry], open_source: OpenSource) -> list[Document]:
    """Also those in which nothing was found: the pack says what was searched."""
    files: dict[str, str] = {}
    for entry in entries:
        for holder in (entry.finding, *entry.evidence):
            if holder and holder.file and holder.sha256:
                files.setdefault(holder.sha256, holder.file)
    documents = []
    for sha256, file in files.items():
        documents.append(open_source(file, sha256))
        if documents[-1].file.sha256 != sha256:
            raise FileChanged(
                f"{file_name(file)} has changed since its claims were checked.",
                "Check them again, or put the old version back.",
            )
    return documents


def _seal(stage: Path, manifest: Manifest) -> None:
    names = [path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file()]
    hashes = dict(zip(names, map(PackFolder(stage).sha256, names), strict=True))
    encoded = manifest._replace(files=hashes).encoded()
    (stage / MANIFEST).write_bytes(encoded)
    # As `sha256sum --check` reads it.
    (stage / CHECKSUM).write_bytes(f"{hashlib.sha256(encoded).hexdigest()}  {MANIFEST}\n".encode())
