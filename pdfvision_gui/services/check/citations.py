"""Read claims of our own, and the citations of other tools."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.errors import FileMissing, FileUnreadable, LimitExceeded, NotAFile
from pdfvision_gui.core.limits import CLAIMS_FILE_BYTES
from pdfvision_gui.formats.citations import detect

FORMAT_NAMES = tuple(detect.FORMATS)


def read_claims(path: str | os.PathLike[str], format: str | None = None) -> list[Claim]:
    """Never empty. A row that cannot be checked as it is written has a `problem`."""
    path = Path(path)
    if path.is_dir() and format is None and (packed := _claims_of_pack(path)):
        return packed
    try:
        with path.open("rb") as stream:
            data = stream.read(CLAIMS_FILE_BYTES + 1)
    except FileNotFoundError:
        raise FileMissing(f"{path} does not exist.") from None
    except OSError as error:
        if path.is_dir():
            raise NotAFile(f"{path} is a folder.", "Give a file of claims, or a pack.") from None
        raise FileUnreadable(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > CLAIMS_FILE_BYTES:
        raise LimitExceeded(
            f"{path.name} is over the limit of {CLAIMS_FILE_BYTES // 10**6} MB for claims.",
            "Split it into several files.",
        )
    try:
        return detect.from_bytes(data, format)
    except InvalidClaim as error:
        raise InvalidClaim(f"{path.name}: {error.cause}", error.remedy) from None


def claims_from_json(data: object, format: str | None = None) -> list[Claim]:
    """The same for what `json.load` returns, or for the text of a file."""
    if isinstance(data, str):
        return detect.from_text(data, format)
    return detect.from_data(data, format)


def _claims_of_pack(folder: Path) -> list[Claim]:
    """Each that cites something, tied to the PDF that it was checked against."""
    from pdfvision_gui.services.pack import is_pack, read_pack

    entries = read_pack(folder) if is_pack(folder) else []
    return [
        replace(
            entry.claim,
            file=entry.check.file or entry.claim.file,
            sha256=entry.claim.sha256 or entry.check.sha256,
        )
        for entry in entries
        if entry.check
    ]
