"""Bring a memo, a pack or a file of claims into a casebook."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry, Recheck, TieOut
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.redrafting import Redraft, is_draft_of, redraft
from pdfvision_gui.services.review.session import CasebookSession
from pdfvision_gui.services.review.sources import Sources
from pdfvision_gui.store.casebook.book import Casebook
from pdfvision_gui.store.casebook.history import Action

if TYPE_CHECKING:  # The readers of every format are loaded only once a file is opened.
    from pdfvision_gui.formats.check_input import CheckInput

_PASTED = "Pasted memo"


class Import(NamedTuple):
    """What was read from a file, and is in no casebook yet."""

    entries: tuple[Entry, ...]
    digest: str
    folders: tuple[Path, ...] = ()
    """Where its PDFs may be."""
    tie_out: TieOut | None = None
    is_pack: bool = False
    skipped: tuple[str, ...] = ()
    """A sentence for each part of the file that looks like a claim and was not used."""


class Arrival(Enum):
    ADDED = auto()
    RESUMED = auto()
    """Unnamed work on the same claims was waiting."""
    PRESENT = auto()


def read_import(path: Path, sources: Sources, pdfs: Sequence[Path] = ()) -> Import:
    """`pdfs` are the sources of a memo, or serve the rows that name no PDF."""
    from pdfvision_gui.services.inputs import read_input
    from pdfvision_gui.services.pack import is_pack

    if is_pack(path):
        return _read_pack(path)
    folders = *dict.fromkeys(pdf.parent for pdf in pdfs), path.parent
    sha256, given = sources.sha256_of(path), read_input([path], engine=sources.engine)
    if given.memo:
        return _of_memo(given, pdfs, sha256 or "")._replace(folders=folders)
    entries = tuple(_rows(given.claims, str(path), tuple(map(str, pdfs))))
    return Import(entries, _digest(str(path), given.claims), folders, skipped=given.skipped)


def import_text(text: str) -> Import:
    from pdfvision_gui.services.inputs import memo_input

    return _of_memo(memo_input(text, _PASTED), (), "")


def _of_memo(given: CheckInput, pdfs: Sequence[Path], sha256: str) -> Import:
    """A memo is never its own source: every figure would be confirmed against itself."""
    assert given.memo
    file = given.memo.file
    sources = tuple(dict.fromkeys(str(pdf) for pdf in pdfs if str(pdf) != file))
    entries = tuple(Entry(claim, source=file) for claim in given.claims)
    tie_out = TieOut(given.memo, sources, sha256)
    return Import(entries, _digest(given.memo.text), tie_out=tie_out, skipped=given.skipped)


def _rows(claims: Sequence[Claim], file: str, pdfs: tuple[str, ...]) -> Iterator[Entry]:
    """`pdfs` serve them as those given with --pdf serve the command."""
    from pdfvision_gui.formats.citations.places import names_pdf

    is_one_pdf = len(pdfs) == 1 and len({claim.file for claim in claims if claim.file}) <= 1
    for claim in claims:
        if is_one_pdf:
            yield Entry(claim, source=file, pdf=pdfs[0])
        else:
            yield Entry(claim, source=file, came_with=() if names_pdf(claim.file or "") else pdfs)


def _read_pack(path: Path) -> Import:
    from pdfvision_gui.services.pack import read_pack, read_pack_memo, read_pack_sources

    entries, memo = read_pack(path), read_pack_memo(path)
    folder = path if path.is_dir() else path.parent
    # Whatever statuses a pack states, the window shows only those that it has found itself.
    due = (replace(entry, recheck=Recheck.RULES) if entry.check else entry for entry in entries)
    tie_out = TieOut(memo, tuple(read_pack_sources(path))) if memo else None
    return Import(tuple(due), _digest(entries), (folder, folder.parent), tie_out, is_pack=True)


def _digest(*content: object) -> str:
    return hashlib.sha256(repr(content).encode(errors="backslashreplace")).hexdigest()


def take_in(
    session: CasebookSession, imported: Import, reviewer: str, *, as_draft: bool = False
) -> Arrival | Redraft:
    """Claims join the open casebook. A pack gets one of its own, and so does another memo."""
    if imported.tie_out and not imported.is_pack:
        return _take_memo(session, imported, imported.tie_out, reviewer, as_draft)
    if session.book and session.book.holds_import(imported.digest):
        return Arrival.PRESENT
    if (imported.is_pack or not session.book) and (
        waiting := session.find_unnamed(lambda book: book.holds_import(imported.digest))
    ):
        session.open(waiting)
        return Arrival.RESUMED
    _add(session.start_new() if imported.is_pack else session.writable(), imported, reviewer)
    return Arrival.ADDED


def _take_memo(
    session: CasebookSession, imported: Import, tie_out: TieOut, reviewer: str, as_draft: bool
) -> Arrival | Redraft:
    def is_earlier_work(book: Casebook) -> bool:
        _, held = book.contents()
        return bool(held and (as_draft or _continues(tie_out, held)))

    arrival = Arrival.PRESENT
    if not (session.book and is_earlier_work(session.book)):
        if as_draft or not (waiting := session.find_unnamed(is_earlier_work)):
            _add(session.start_new(), imported, reviewer)
            return Arrival.ADDED
        session.open(waiting)
        arrival = Arrival.RESUMED
    book = session.writable()
    entries, held = book.contents()
    assert held
    sources = tuple(dict.fromkeys((*held.sources, *tie_out.sources)))
    if held.memo.text != tie_out.memo.text:
        claims = [entry.claim for entry in imported.entries]
        result = redraft(entries, held.memo, replace(tie_out, sources=sources), claims)
        book.perform(result.action, reviewer)
        return result
    if sources != held.sources:
        book.perform(actions.set_sources(tie_out, sources, entries), reviewer)
    elif tie_out.sha256 not in ("", held.sha256) or tie_out.memo != held.memo:
        # The same words, saved again or under another name.
        book.perform(Action("new draft", tie_out=replace(tie_out, sources=sources)), reviewer)
    return arrival


def _continues(new: TieOut, held: TieOut) -> bool:
    """Last quarter's memo makes a good template, so one with other sources is another memo."""
    ours, theirs = ({PureWindowsPath(s).name for s in each.sources} for each in (new, held))
    return (not ours or not theirs or bool(ours & theirs)) and is_draft_of(new.memo, held.memo)


def _add(book: Casebook, imported: Import, reviewer: str) -> None:
    for folder in imported.folders:
        book.note_home(folder)
    action = Action("import", {}, imported.entries, imported.tie_out, imported.digest)
    book.perform(action, reviewer)
