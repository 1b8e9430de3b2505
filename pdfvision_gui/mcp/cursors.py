"""Cursors hold all that is needed to go on, so they outlive the server that made them."""

from __future__ import annotations

import base64
import hashlib
import json
from typing import NamedTuple

from pydantic import NonNegativeInt, PositiveInt, TypeAdapter

from pdfvision_gui.core.errors import InvalidArgument, PdfVisionError
from pdfvision_gui.core.version import __version__
from pdfvision_gui.services.documents.document import Document


class InvalidCursor(PdfVisionError):
    code = "invalid_cursor"
    default_remedy = (
        "Pass nextCursor unchanged to the tool that gave it, or start again without one."
    )


class StaleCursor(PdfVisionError):
    code = "stale_cursor"
    default_remedy = "Start again without a cursor."


class Position(NamedTuple):
    page: PositiveInt = 1
    skip: NonNegativeInt = 0
    """The matches or characters of `page` that were already given."""
    then: list[PositiveInt] | None = None
    """The pages after `page`, if some were chosen."""
    part: NonNegativeInt = 0
    """0 for the file itself, and from 1 for the PDFs inside it."""


_CONTENTS = TypeAdapter(tuple[str, str, Position])


class Cursors:
    """Those of one request to one tool. `request` is all that must stay the same, by name."""

    def __init__(self, tool: str, document: Document, request: dict[str, object]) -> None:
        self._tool = tool
        self._names = ", ".join(["filePath", *request])
        self._request = _digest([document.file.path, document.file.attachment, request])
        # Another release may write the same page differently.
        self._content = _digest([document.file.sha256, __version__])

    def at(self, position: Position) -> str:
        contents = _CONTENTS.dump_json((self._request, self._content, position))
        body = base64.urlsafe_b64encode(contents).decode().rstrip("=")
        return f"{body}.{_digest([self._tool, body])}"

    def position(self, cursor: str) -> Position:
        body, _, checksum = cursor.partition(".")
        invalid = InvalidCursor(f"That is not a cursor of {self._tool}.")
        # A cursor that was copied with a slip must not skip matches.
        if checksum != _digest([self._tool, body]):
            raise invalid
        try:
            request, content, position = _CONTENTS.validate_json(
                base64.urlsafe_b64decode(body + "==")
            )
        except ValueError:
            raise invalid from None
        if request != self._request:
            raise InvalidArgument(
                "The cursor was made for other arguments.",
                f"Keep {self._names} as they were, or start again without a cursor.",
            )
        if content != self._content:
            raise StaleCursor("The document has changed since the cursor was made.")
        return position


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:10]
