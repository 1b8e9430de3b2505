"""The manifest: all that a pack says, as data. Its page and its workbook only show this."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any, NamedTuple, TypeVar

from pdfvision_gui.core.claims.evidence import without_none
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.proof.plan import Strip
from pdfvision_gui.formats.json_text import to_json

T = TypeVar("T")

FORMAT = "pdfvision-pack"
VERSION = 1
MANIFEST = "manifest.json"
CHECKSUM = "manifest.sha256"
PAGE = "index.html"
WORKBOOK = "claims.xlsx"


class InvalidPack(PdfVisionError):
    code = "invalid_pack"
    default_remedy = "Ask its author for a fresh copy."


class Picture(NamedTuple):
    """A PNG in the pack, and what it takes to draw it again."""

    path: str
    scale: float
    size: tuple[int, int]
    strips: tuple[Strip, ...]
    """A crop is one strip without marks."""
    is_proof: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "kind": "proof" if self.is_proof else "crop",
            "scale": self.scale,
            "size": list(self.size),
            "strips": list(map(_strip_json, self.strips)),
        }

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> Picture:
        width, height = map(int, keys["size"])
        first, *rest = map(_strip, keys["strips"])
        path, is_proof = _a(str, keys["path"]), keys["kind"] == "proof"
        return cls(path, float(keys["scale"]), (width, height), (first, *rest), is_proof)


class Exhibit(NamedTuple):
    """The pictures of one piece of evidence."""

    crop: Picture | None = None
    proof: Picture | None = None
    failure: str | None = None
    """Why one of them could not be drawn."""

    @property
    def best(self) -> Picture | None:
        return self.proof or self.crop

    def to_json(self) -> dict[str, Any]:
        crop, proof = self.crop and self.crop.path, self.proof and self.proof.path
        return without_none(crop=crop, proof=proof, failure=self.failure)


class PackedSource(NamedTuple):
    file: str
    sha256: str
    page_count: int
    report: str
    highlighted: str | None
    pictures: tuple[Picture, ...]

    @property
    def name(self) -> str:
        return file_name(self.file)

    def to_json(self) -> dict[str, Any]:
        return without_none(
            file=self.file,
            sha256=self.sha256,
            totalPages=self.page_count,
            report=self.report,
            highlighted=self.highlighted,
            pictures=[picture.to_json() for picture in self.pictures],
        )

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> PackedSource:
        return cls(
            _a(str, keys["file"]),
            _a(str, keys["sha256"]),
            keys["totalPages"],
            _a(str, keys["report"]),
            _a(str, keys["highlighted"]) if "highlighted" in keys else None,
            tuple(map(Picture.from_json, keys["pictures"])),
        )


class PackedClaim(NamedTuple):
    entry: Entry
    exhibits: tuple[Exhibit, ...]
    """One for each of `entry.evidence`."""


class Manifest(NamedTuple):
    title: str
    created_at: str
    versions: Mapping[str, str]
    """Of the programs that wrote it."""
    sources: tuple[PackedSource, ...]
    claims: tuple[PackedClaim, ...]
    files: Mapping[str, str]
    """The SHA-256 of every file but the manifest and its checksum."""

    def encoded(self) -> bytes:
        claims = [
            {**entry.to_json(), "exhibits": [exhibit.to_json() for exhibit in exhibits]}
            for entry, exhibits in self.claims
        ]
        keys = {
            "format": FORMAT,
            "version": VERSION,
            "title": self.title,
            "createdAt": self.created_at,
            "versions": dict(self.versions),
            "sources": [source.to_json() for source in self.sources],
            "claims": claims,
            "files": dict(sorted(self.files.items())),
        }
        return to_json(keys).encode()

    @classmethod
    def decoded(cls, data: bytes) -> Manifest:
        try:
            keys = json.loads(data)
            if keys["format"] != FORMAT:
                raise InvalidPack(f"{MANIFEST} is not that of an evidence pack.")
            if keys["version"] > VERSION:
                raise InvalidPack(
                    f"The pack is of format version {keys['version']}, and this program reads"
                    f" up to {VERSION}.",
                    "Update pdfvision-gui.",
                )
            return cls._from_json(keys)
        except KeyError as error:
            raise InvalidPack(f"{MANIFEST} is damaged: it lacks {error}.") from None
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise InvalidPack(f"{MANIFEST} is damaged: {error}.") from None

    @classmethod
    def _from_json(cls, keys: Mapping[str, Any]) -> Manifest:
        sources = tuple(map(PackedSource.from_json, keys["sources"]))
        pictures = {picture.path: picture for source in sources for picture in source.pictures}

        def exhibit(paths: Mapping[str, str]) -> Exhibit:
            crop, proof = (pictures[paths[k]] if k in paths else None for k in ("crop", "proof"))
            return Exhibit(crop, proof, paths.get("failure"))

        claims = tuple(
            PackedClaim(Entry.from_json(claim), tuple(map(exhibit, claim["exhibits"])))
            for claim in keys["claims"]
        )
        if any(len(exhibits) != len(entry.evidence) for entry, exhibits in claims):
            raise ValueError("a claim's exhibits do not tally with its evidence")
        files = {path: _a(str, sha256) for path, sha256 in keys["files"].items()}
        return cls(keys["title"], keys["createdAt"], keys["versions"], sources, claims, files)


def file_name(path: str) -> str:
    """A path may come from any system."""
    return PureWindowsPath(path).name


def _strip_json(strip: Strip) -> dict[str, Any]:
    # Not rounded as a report's boxes are, since that could change a picture's size.
    marks = [list(mark) for mark in strip.marks]
    return without_none(
        page=strip.page, edges=list(strip.region), turn=strip.turn or None, marks=marks or None
    )


def _strip(keys: Mapping[str, Any]) -> Strip:
    region, *marks = (Box(*map(float, edges)) for edges in [keys["edges"], *keys.get("marks", ())])
    return Strip(_a(int, keys["page"]), region, _a(int, keys.get("turn", 0)), tuple(marks))


def _a(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} is no {kind.__name__}")
    return value
