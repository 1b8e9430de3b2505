"""Check claims and citations."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pdfvision_gui.api.lease import lease
from pdfvision_gui.api.pdf import ocr_for
from pdfvision_gui.api.results import Check
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.check.inputs import input_from_data, read_input
from pdfvision_gui.services.check.pdf_finder import PdfFinder


def check(
    claims: str | os.PathLike[str] | Sequence[Mapping[str, Any]] | Mapping[str, Any],
    *,
    pdf: str | os.PathLike[str] | None = None,
    format: str | None = None,
    password: str | None = None,
    ocr: bool | str = False,
) -> list[Check]:
    """Check each claim as `pdfvision check` does, and answer in the same order.

    `claims` is the path of a file, or what `json.load` would read from one. The PDFs that it
    names are looked for beside that file, or else in the working directory. `pdf` serves the
    claims that name none. `format` is needed only where it cannot be told.
    """
    if isinstance(claims, str | os.PathLike):
        path = Path(claims).expanduser().absolute()
        listed, folder = read_input([path], format).claims, path.parent
    else:
        listed, folder = input_from_data(_as_json(claims), format).claims, Path.cwd()
    held = lease()
    chosen = [] if pdf is None else [Path(pdf).expanduser()]
    finder = PdfFinder(held.engine, folder, chosen, password=password)
    return [Check(each) for each in Checker(finder.open, ocr=ocr_for(ocr)).check_all(listed)]


def _as_json(value: object) -> object:
    """Claims written in Python may hold a `Region`, other tuples, and paths."""
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return str(value) if isinstance(value, os.PathLike) else value
