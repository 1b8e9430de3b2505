"""Check a pack against its own hashes and its manifest, and both against the sources."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.errors import FileMissing, PdfVisionError
from pdfvision_gui.core.likeness import difference
from pdfvision_gui.formats.pack.manifest import (
    CHECKSUM,
    MANIFEST,
    Exhibit,
    InvalidPack,
    Manifest,
    PackedSource,
    Picture,
    decode_manifest,
)
from pdfvision_gui.formats.pack.paths import file_name
from pdfvision_gui.formats.pack.verification import Problem, Verification
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.files import identify
from pdfvision_gui.services.export.crops import in_parallel
from pdfvision_gui.services.export.report import Progress
from pdfvision_gui.services.pack.comparing import Comparison
from pdfvision_gui.services.pack.reading import OutsidePack, PackFolder, open_pack
from pdfvision_gui.services.pack.rechecking import recheck
from pdfvision_gui.store.files import SYSTEM_LITTER
from pdfvision_gui.store.pack_sources import remembered_paths
from pdfvision_gui.workers.scratch import SCRATCH_PREFIX
from pdfvision_gui.workers.tasks import proof_png, render_png

_LITTER = re.compile(rf"{SYSTEM_LITTER.pattern}|~\$.*\.(?:xlsx|docx)|\.~lock\..*#")
"""What file managers and office programs leave in a folder that they open."""
_ROUNDING_SLACK = 0.02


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
    found = _open_sources(pack, manifest, engine, sources, password, result)
    _redraw_pictures(pack, manifest, found, unread, result, progress)
    unchanged = {sha256: each for sha256, each in found.items() if each.file.sha256 == sha256}
    recheck(manifest, unchanged, result)
    # The other files are made from the manifest and the pictures, so a fault there is theirs too.
    amiss = {problem.path for problem in result.problems}
    if amiss.isdisjoint([MANIFEST, *manifest.picture_paths()]):
        with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX) as scratch:
            comparison = Comparison(pack, manifest, engine.pool, Path(scratch))
            result.problems += comparison.problems(unchanged, skip=amiss)
    result.ok = not result.problems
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
        return None if encoded is None else decode_manifest(encoded)
    except InvalidPack:
        if not result.problems:
            raise  # Nothing has changed: it is of a newer format, say.
        return None


def _hash_files(pack: PackFolder, manifest: Manifest, result: Verification) -> set[str]:
    """Returns the files that could not be read."""
    unread = set()
    for name in dict.fromkeys([*manifest.files, *manifest.paths()]):
        try:
            if pack.sha256(name) != manifest.files.get(name):
                message = f"{name} has changed: its SHA-256 is not the one in the manifest."
                result.problems.append(Problem("file_changed", name, message))
            result.files_hashed += 1
        except PdfVisionError as error:
            unread.add(name)
            result.problems.append(_unread(name, error))
    return unread


def _added_files(pack: PackFolder, manifest: Manifest) -> Iterator[Problem]:
    """A source may be laid into its pack, so that the two travel together."""
    known = {MANIFEST, CHECKSUM, *manifest.paths()}
    source_hashes = {source.sha256 for source in manifest.sources}
    for folder, subfolders, names in os.walk(pack.path):
        subfolders[:] = (name for name in sorted(subfolders) if not _LITTER.fullmatch(name))
        for path in (Path(folder, name) for name in sorted(names) if not _LITTER.fullmatch(name)):
            name = path.relative_to(pack.path).as_posix()
            if name not in known and _sha256_of_pdf(path) not in source_hashes:
                message = f"{name} was added: it belongs to no claim or source in the manifest."
                yield Problem("file_added", name, message)


def _sha256_of_pdf(path: Path) -> str | None:
    with suppress(PdfVisionError):
        if path.suffix.lower() == ".pdf" and not path.is_symlink():
            return identify(path).sha256
    return None


def _misplaced_pictures(manifest: Manifest) -> Iterator[Problem]:
    """A true picture of the wrong place proves nothing."""
    for packed in manifest.claims:
        for exhibit in packed.exhibits:
            for picture in exhibit.pictures:
                if not _shows(picture, exhibit):
                    message = f"{picture.path} is not of the place given for claim {packed.number}."
                    yield Problem("picture_misplaced", picture.path, message)


def _shows(picture: Picture, exhibit: Exhibit) -> bool:
    regions = [strip.region for strip in picture.strips if strip.page == exhibit.hit.page]
    if picture is exhibit.proof:
        return any(region.shared_area(exhibit.region) for region in regions)
    # A crop ends at the edge of the page, where a cited region need not.
    return regions[:1] == [picture.strips[0].region.clamped(exhibit.region.padded(_ROUNDING_SLACK))]


def _open_sources(
    pack: PackFolder,
    manifest: Manifest,
    engine: Engine,
    only_in: Path | None,
    password: str | None,
    result: Verification,
) -> dict[str, Document]:
    """By their recorded hash. A changed one is kept too, to tell which pictures it touches."""
    folders = [only_in] if only_in else [pack.path.parent, pack.path]
    finders = [PdfFinder(engine, folder, password=password) for folder in folders]
    remembered, documents = remembered_paths(), {}
    for source in manifest.sources:
        name = file_name(source.file) if only_in else remembered.get(source.sha256, source.file)
        document, problem = _open_source(source, Claim("", name, sha256=source.sha256), finders)
        if document:
            documents[source.sha256] = document
        if document and not problem:
            result.unchanged_sources.append(document.file.path)
        elif problem and source.report:  # No evidence rests on a PDF that was only searched.
            result.problems.append(problem)
    return documents


def _open_source(
    source: PackedSource, wanted: Claim, finders: list[PdfFinder]
) -> tuple[Document | None, Problem | None]:
    found, failures = [], []
    for finder in finders:
        try:
            found.append(finder.open(wanted))
        except PdfVisionError as error:
            failures.append(error)
        else:
            if found[-1].file.sha256 == source.sha256:
                return found[-1], None
    if found:
        path = found[0].file.path
        message = f"{path} has changed: its SHA-256 is not the one in the manifest."
        return found[0], Problem("source_changed", path, message)
    if unopened := [error for error in failures if not isinstance(error, FileMissing)]:
        return None, Problem("source_unreadable", source.file, str(unopened[0]))
    message = (
        f"{file_name(source.file)} was not found, so its claims and pictures were not compared"
        " with it. Give its folder with --sources."
    )
    return None, Problem("source_missing", source.file, message)


def _redraw_pictures(
    pack: PackFolder,
    manifest: Manifest,
    documents: dict[str, Document],
    unread: set[str],
    result: Verification,
    progress: Progress | None,
) -> None:
    total = len(manifest.picture_paths())
    for source in manifest.sources:
        if not (document := documents.get(source.sha256)):
            continue
        pictures = {
            (picture, exhibit.hit.attachment, picture is exhibit.proof): exhibit.hit.page
            for _, exhibit in manifest.exhibits_from(source)
            for picture in exhibit.pictures
            if picture.path not in unread
        }
        by_page = sorted(pictures, key=pictures.__getitem__)
        for problem in in_parallel(document, partial(_redrawn, pack, document), by_page):
            result.pictures_redrawn += 1
            result.problems += filter(None, [problem])
            if progress:
                progress(result.pictures_redrawn, total)


def _redrawn(
    pack: PackFolder, source: Document, shown: tuple[Picture, str | None, bool]
) -> Problem | None:
    picture, attachment, is_proof = shown
    first = picture.strips[0]
    try:
        document = source.attachment(attachment)
        document.selection(strip.page for strip in picture.strips)
        if is_proof:
            job = document.submit(proof_png, list(picture.strips), [], picture.scale)
        else:
            job = document.submit(render_png, first.page, first.region, picture.scale)
        amiss = difference(pack.read(picture.path), job.result(), captioned=is_proof)
    except PdfVisionError as error:
        amiss = f"that could not be drawn. {error.cause.removesuffix('.')}"
    if not amiss:
        return None
    message = f"{picture.path} is not what {source.file.name} shows there: {amiss}."
    return Problem("picture_differs", picture.path, message)


def _unread(name: str, error: PdfVisionError) -> Problem:
    codes = {OutsidePack: "path_outside_pack", FileMissing: "file_missing"}
    return Problem(codes.get(type(error), "file_unreadable"), name, error.cause)
