"""The manifest: all that a pack says, as data. Its other files only show this."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Annotated

import msgspec

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.proof.plan import Strip
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.version import __version__
from pdfvision_gui.formats.json_text import to_json
from pdfvision_gui.formats.pack.version_1 import upgraded

FORMAT = "pdfvision-pack"
VERSION = 2
PROGRAM = "pdfvision-gui"
MANIFEST = "manifest.json"
CHECKSUM = "manifest.sha256"
PAGE = "index.html"
WORKBOOK = "claims.xlsx"
MEMO_PDF = "memo-ticked.pdf"
MEMO_WORD = "memo-commented.docx"


class InvalidPack(PdfVisionError):
    code = "invalid_pack"
    default_remedy = "Ask its author for a fresh copy."


class Picture(Record, frozen=True):
    """A PNG in the pack, and what it takes to draw it again."""

    path: str
    scale: float
    size: tuple[int, int]
    strips: Annotated[tuple[Strip, ...], msgspec.Meta(min_length=1)]
    """A crop is one strip without marks."""


class Exhibit(Record, frozen=True):
    """One piece of evidence, with its pictures."""

    hit: Hit
    parts: tuple[Box, ...] = ()
    """For a total, the figures on its page that add up to it. They share its pictures."""
    crop: Picture | None = None
    proof: Picture | None = None
    failure: str | None = None
    """Why one of the two could not be drawn."""

    @property
    def region(self) -> Box:
        return Box.around([self.hit.region, *(part.padded(2) for part in self.parts)])

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return tuple(filter(None, (self.crop, self.proof)))

    @property
    def best(self) -> Picture | None:
        return self.proof or self.crop


class PackedClaim(Record, frozen=True):
    number: int
    """Its reference number, which all files of the pack print."""
    entry: Entry
    exhibits: tuple[Exhibit, ...] = ()


class PackedSource(Record, frozen=True):
    file: str
    """Its name. Version 1 gave its whole path."""
    sha256: str
    total_pages: int
    report: str | None = None
    """None for a PDF that a memo was checked against, but that no check rests on."""
    highlighted: str | None = None
    flattened: tuple[int, ...] = ()
    """The pages that the highlighted copy has as pictures, to leave out what nobody can see."""


class Manifest(Record, frozen=True):
    format: str
    version: int
    """That it was written in."""
    title: str
    created_at: str
    versions: dict[str, str]
    """Of the programs that wrote it."""
    sources: tuple[PackedSource, ...]
    claims: tuple[PackedClaim, ...]
    memo: Memo | None = None
    has_word_copy: bool = False
    ocr_language: str = "eng"
    ocr_engine: str | None = None
    """What could read scans where it was written."""
    files: dict[str, str] = msgspec.field(default_factory=dict)
    """The SHA-256 of every file but the manifest and its checksum."""

    @property
    def entries(self) -> list[Entry]:
        return [claim.entry for claim in self.claims]

    @property
    def is_current(self) -> bool:
        """Written by this release, so that it would come out the same again."""
        return self.version == VERSION and self.versions.get(PROGRAM) == __version__

    def exhibits_from(self, source: PackedSource) -> Iterator[tuple[PackedClaim, Exhibit]]:
        for claim in self.claims:
            yield from ((claim, e) for e in claim.exhibits if e.hit.sha256 == source.sha256)

    def picture_paths(self) -> list[str]:
        paths = (p.path for claim in self.claims for e in claim.exhibits for p in e.pictures)
        return list(dict.fromkeys(paths))

    def paths(self) -> list[str]:
        """Every file that the pack should hold, besides the manifest and its checksum."""
        paths = [PAGE, WORKBOOK, MEMO_PDF if self.memo else None]
        paths.append(MEMO_WORD if self.has_word_copy else None)
        paths += (path for source in self.sources for path in (source.report, source.highlighted))
        return [*filter(None, paths), *self.picture_paths()]


def encode(record: object) -> bytes:
    """A manifest or a report."""
    try:
        return msgspec.json.format(msgspec.json.encode(record)) + b"\n"
    except UnicodeEncodeError:  # Half a surrogate pair, which only the slower encoder escapes.
        return to_json(record).encode()


def decode_manifest(data: bytes) -> Manifest:
    """Of this or any earlier version."""
    try:
        # msgspec's own parser refuses half a surrogate pair, which a note or a name may hold.
        keys = json.loads(data)
        if keys["format"] != FORMAT:
            raise InvalidPack(f"{MANIFEST} is not that of an evidence pack.")
        if keys["version"] > VERSION:
            raise InvalidPack(
                f"The pack is of format version {keys['version']}, and this program reads"
                f" up to {VERSION}.",
                "Update pdfvision-gui.",
            )
        return msgspec.convert(upgraded(keys) if keys["version"] == 1 else keys, Manifest)
    except KeyError as error:
        raise InvalidPack(f"{MANIFEST} is damaged: it lacks {error}.") from None
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InvalidPack(f"{MANIFEST} is damaged: {error}.") from None
