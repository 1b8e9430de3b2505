"""Check a pack against its own hashes, and its pictures against their sources."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.errors import FileMissing, PdfVisionError
from pdfvision_gui.formats.pack.manifest import (
    CHECKSUM,
    MANIFEST,
    InvalidPack,
    Manifest,
    PackedSource,
    Picture,
)
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine, identify
from pdfvision_gui.services.export.crops import in_parallel
from pdfvision_gui.services.export.report import Progress
from pdfvision_gui.services.pack.reading import OutsidePack, PackFolder, open_pack
from pdfvision_gui.workers.proof_tasks import proof_png
from pdfvision_gui.workers.render_tasks import render_png

_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|~\$.*\.xlsx|\.~lock\..*#")
"""What file managers and spreadsheets leave in a folder that they open."""
_ROUNDING_SLACK = 0.02


class Problem(NamedTuple):
    code: str
    path: str
    """Of a file in the pack, or of a source."""
    message: str


@dataclass
class Verification:
    manifest_sha256: str | None = None
    files: int = 0
    """How many were hashed."""
    sources: list[str] = field(default_factory=list)
    """Where those were found that are unchanged."""
    pictures: int = 0
    """How many were drawn again."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "manifestSha256": self.manifest_sha256,
            "filesHashed": self.files,
            "unchangedSources": self.sources,
            "picturesRedrawn": self.pictures,
            "problems": [problem._asdict() for problem in self.problems],
        }


def verify_pack(
    path: Path,
    engine: Engine,
    sources: Path | None = None,
    *,
    password: str | None = None,
    progress: Progress | None = None,
) -> Verification:
    """What could not be checked is a problem too. `sources` is the only place to look for PDFs."""
    pack, result = open_pack(path), Verification()
    if sources and not sources.is_dir():
        raise FileMissing(f"{sources} is not a folder.", "Give the folder that holds the PDFs.")
    manifest = _manifest(pack, result)
    if not manifest:
        return result
    unread = _hash_files(pack, manifest, result)
    result.problems += _added_files(pack, manifest)
    result.problems += _misplaced_pictures(manifest)
    finders = [PdfFinder(engine, sources or pack.path.parent, password=password)]
    finders += [] if sources else [PdfFinder(engine, pack.path, password=password)]
    total = sum(len(source.pictures) for source in manifest.sources)
    for source in manifest.sources:
        wanted = Claim("", source.name if sources else source.file, sha256=source.sha256)
        if document := _open_source(source, wanted, finders, result):
            pictures = [picture for picture in source.pictures if picture.path not in unread]
            for problem in in_parallel(document, partial(_redrawn, pack, document), pictures):
                result.pictures += 1
                result.problems += filter(None, [problem])
                if progress:
                    progress(result.pictures, total)
    return result


def _manifest(pack: PackFolder, result: Verification) -> Manifest | None:
    name, encoded = MANIFEST, None
    try:
        encoded = pack.read(name)
        result.manifest_sha256, name = hashlib.sha256(encoded).hexdigest(), CHECKSUM
        if not pack.has_checksum_of(encoded):
            message = f"{MANIFEST} has changed: its SHA-256 is not the one in {CHECKSUM}."
            result.problems.append(Problem("manifest_changed", MANIFEST, message))
    except PdfVisionError as error:
        result.problems.append(_unread(name, error))
    try:
        return None if encoded is None else Manifest.decoded(encoded)
    except InvalidPack:
        if result.ok:
            raise  # Nothing has changed: it is of a newer format, say.
        return None


def _hash_files(pack: PackFolder, manifest: Manifest, result: Verification) -> set[str]:
    """Returns the files that could not be read."""
    unread = set()
    for name, sha256 in manifest.files.items():
        try:
            if pack.sha256(name) != sha256:
                message = f"{name} has changed: its SHA-256 is not the one in the manifest."
                result.problems.append(Problem("file_changed", name, message))
            result.files += 1
        except PdfVisionError as error:
            unread.add(name)
            result.problems.append(_unread(name, error))
    return unread


def _added_files(pack: PackFolder, manifest: Manifest) -> Iterator[Problem]:
    """A source may be laid into its pack, so that the two travel together."""
    known = {MANIFEST, CHECKSUM, *manifest.files}
    source_hashes = {source.sha256 for source in manifest.sources}
    for folder, _, names in os.walk(pack.path):
        for path in (Path(folder, name) for name in sorted(names) if not _LITTER.fullmatch(name)):
            name = path.relative_to(pack.path).as_posix()
            if name not in known and _sha256_of_pdf(path) not in source_hashes:
                yield Problem("file_added", name, f"{name} was added: the manifest lacks it.")


def _sha256_of_pdf(path: Path) -> str | None:
    with suppress(PdfVisionError):
        if path.suffix.lower() == ".pdf" and not path.is_symlink():
            return identify(path).sha256
    return None


def _misplaced_pictures(manifest: Manifest) -> Iterator[Problem]:
    """A true picture of the wrong place proves nothing."""
    drawn_from = {p.path: source.sha256 for source in manifest.sources for p in source.pictures}
    for entry, exhibits in manifest.claims:
        for piece, exhibit in zip(entry.evidence, exhibits, strict=True):
            for picture in filter(None, (exhibit.crop, exhibit.proof)):
                if drawn_from[picture.path] != piece.sha256 or not _shows(picture, piece):
                    message = f"{picture.path} is not of the place given for {entry.claim.id}."
                    yield Problem("picture_misplaced", picture.path, message)


def _shows(picture: Picture, piece: Evidence) -> bool:
    regions = [strip.region for strip in picture.strips if strip.page == piece.page]
    if picture.is_proof:
        return any(region.shared_area(piece.region) for region in regions)
    # A crop ends at the edge of the page, where a cited region need not.
    return regions[:1] == [picture.strips[0].region.clamped(piece.region.padded(_ROUNDING_SLACK))]


def _open_source(
    source: PackedSource, wanted: Claim, finders: list[PdfFinder], result: Verification
) -> Document | None:
    """Also a version that has changed, to tell which pictures the change touches."""
    found, failures = [], []
    for finder in finders:
        try:
            found.append(finder.open(wanted))
        except PdfVisionError as error:
            failures.append(error)
    for document in found:
        if document.file.sha256 == source.sha256:
            result.sources.append(document.file.path)
            return document
    if found:
        path = found[0].file.path
        message = f"{path} has changed: its SHA-256 is not the one in the manifest."
        result.problems.append(Problem("source_changed", path, message))
        return found[0]
    if unopened := [error for error in failures if not isinstance(error, FileMissing)]:
        result.problems.append(Problem("source_unreadable", source.file, str(unopened[0])))
    else:
        message = (
            f"{source.name} was not found, so its pictures were not compared with it."
            " Give its folder with --sources."
        )
        result.problems.append(Problem("source_missing", source.file, message))
    return None


def _redrawn(pack: PackFolder, document: Document, picture: Picture) -> Problem | None:
    from pdfvision_gui.services.pack.likeness import difference

    try:
        stored = pack.read(picture.path)
    except PdfVisionError as error:
        return _unread(picture.path, error)
    first = picture.strips[0]
    try:
        document.selection(strip.page for strip in picture.strips)
        if picture.is_proof:
            job = document.submit(proof_png, list(picture.strips), [], picture.scale)
        else:
            job = document.submit(render_png, first.page, first.region, picture.scale)
        amiss = difference(stored, job.result(), captioned=picture.is_proof)
    except PdfVisionError as error:
        amiss = f"that could not be drawn. {error.cause.removesuffix('.')}"
    if not amiss:
        return None
    message = f"{picture.path} is not what {Path(document.file.path).name} shows there: {amiss}."
    return Problem("picture_differs", picture.path, message)


def _unread(name: str, error: PdfVisionError) -> Problem:
    codes = {OutsidePack: "path_outside_pack", FileMissing: "file_missing"}
    return Problem(codes.get(type(error), "file_unreadable"), name, error.cause)
