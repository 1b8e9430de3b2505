"""Bring a casebook, a pack or a file of claims into a window."""

from __future__ import annotations

import hashlib
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.services.check.inputs import read_input
from pdfvision_gui.services.pack import is_pack, read_pack
from pdfvision_gui.services.review.keeper import Keeper
from pdfvision_gui.store.casebook.history import Action


class Intake(NamedTuple):
    """A file that was read, and is in no casebook yet."""

    action: Action
    folders: list[Path]
    """Where its PDFs may be."""
    is_pack: bool


class Outcome(Enum):
    ADDED = auto()
    RESUMED = auto()
    """Unnamed work on the same claims was waiting."""
    PRESENT = auto()


def read_intake(path: Path) -> Intake:
    if pack := is_pack(path):
        entries = read_pack(path)
        folder = path if path.is_dir() else path.parent
        folders = [folder, folder.parent]
        content = repr([entry.to_json() for entry in entries])
    else:
        # As the casebook will give them back, so that they compare equal.
        claims = [Claim.from_json(claim.to_json()) for claim in read_input([path]).claims]
        entries = [Entry(claim, source=str(path)) for claim in claims]
        folders = [path.parent]
        content = repr((path, claims))
    digest = hashlib.sha256(content.encode(errors="backslashreplace")).hexdigest()
    return Intake(Action("import", added=tuple(entries), digest=digest), folders, pack)


def take_in(keeper: Keeper, intake: Intake, reviewer: str) -> Outcome:
    """Claims join the casebook that is open. A pack gets one of its own."""
    digest = intake.action.digest or ""
    if keeper.book and keeper.book.holds_import(digest):
        return Outcome.PRESENT
    if (intake.is_pack or not keeper.book) and (waiting := keeper.unnamed_with(digest)):
        keeper.open(waiting)
        return Outcome.RESUMED
    book = keeper.start_new() if intake.is_pack else keeper.writable()
    for folder in intake.folders:
        book.note_home(folder)
    book.perform(intake.action, reviewer)
    return Outcome.ADDED
