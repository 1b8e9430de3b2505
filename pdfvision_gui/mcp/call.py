"""What all tools have in common: strict arguments, and what a call may use."""

from __future__ import annotations

import json
import threading
from abc import abstractmethod
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from msgspec import to_builtins
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel
from pydantic.json_schema import SkipJsonSchema

from pdfvision_gui.core.errors import InvalidArgument, OcrUnavailable
from pdfvision_gui.mcp.root import Root
from pdfvision_gui.services.documents.document import Ocr

Answer = dict[str, Any]

ANSWER_BYTES = 512 * 1024
_MOST_MISTAKES_NAMED = 5

FilePath = Annotated[
    str, Field(min_length=1, description="A PDF, relative to the server's folder.")
]
OcrSwitch = Annotated[
    bool,
    Field(description="Read scanned pages with OCR, at seconds a page. Needs capabilities.ocr."),
]
Omitted = SkipJsonSchema[None]
"""Keeps an optional argument's schema a plain type, which more clients understand."""
AttachmentName = Annotated[
    str | Omitted, Field(description="A PDF inside the file, as a match or `attachments` names it.")
]
CursorText = Annotated[
    str | Omitted, Field(description="The nextCursor of the previous answer of this tool.")
]


class Setting(NamedTuple):
    root: Root
    ocr: Ocr | None
    """None unless the server was started with OCR."""
    cancel: threading.Event

    def ocr_if(self, wanted: bool) -> Ocr | None:
        if wanted and not self.ocr:
            raise OcrUnavailable(
                "This server was started without OCR.",
                "Leave out ocr, or ask the user to start the server with --ocr.",
            )
        return self.ocr if wanted else None


class Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, allow_inf_nan=False, alias_generator=to_camel
    )


class Call(Strict):
    """A subclass is a tool: its fields are the arguments, and its docstring is shown to agents."""

    name: ClassVar[str]

    @abstractmethod
    def answer(self, setting: Setting) -> Answer | bytes:
        """Bytes are a PNG. It runs on a thread of its own, and may block."""

    @classmethod
    def parse(cls, arguments: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(arguments)
        except ValidationError as error:
            mistakes = (
                f"{'.'.join(map(str, mistake['loc']))[:80]}: {mistake['msg']}."
                for mistake in error.errors()[:_MOST_MISTAKES_NAMED]
            )
            accepted = ", ".join(map(to_camel, cls.model_fields))
            raise InvalidArgument(" ".join(mistakes), f"{cls.name} takes {accepted}.") from None


def encoded(answer: object) -> str:
    text = json.dumps(to_builtins(answer), ensure_ascii=False, separators=(",", ":"))
    # Half a surrogate pair, as in an undecodable file name, has no UTF-8 but has a JSON escape.
    return text.encode(errors="backslashreplace").decode()


def size_of(part: object) -> int:
    """Its bytes on the wire, where an answer's JSON is a string inside more JSON."""
    return len(encoded(encoded(part)).encode())
