"""Check claims and citations."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pdfvision_gui.api.lease import lease
from pdfvision_gui.api.results import Check
from pdfvision_gui.core.claims import model
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.formats.citations.places import names_pdf
from pdfvision_gui.services.check import Checker, OcrUse
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.inputs import CheckInput, input_from_data, memo_input, read_input

PathName = str | os.PathLike[str]


def check(
    claims: PathName | Sequence[Mapping[str, Any]] | Mapping[str, Any],
    *,
    pdf: PathName | Sequence[PathName] | None = None,
    format: str | None = None,
    password: str | None = None,
    ocr: bool | str = False,
) -> list[Check]:
    """Check a memo or each claim as `pdfvision check` does, and answer in the same order.

    `claims` is the path of a file, or what `json.load` would read from one. The PDFs that it
    names are looked for beside that file, or else in the working directory. `pdf` gives the PDFs
    or folders for a memo, and for claims that name none. `format` is needed only where it cannot
    be told. A part of the file that looks like a claim and could not be read is one more check,
    which is `unreadable`.
    """
    held = lease()
    if isinstance(claims, str | os.PathLike):
        path = Path(claims).expanduser().absolute()
        given, folder = (
            read_input([path], format, engine=held.engine, password=password),
            path.parent,
        )
    else:
        given, folder = input_from_data(_as_json(claims), format), Path.cwd()
    return _checked(given, held.engine, folder, pdf, password, ocr)


def check_text(
    text: str,
    *,
    pdf: PathName | Sequence[PathName],
    password: str | None = None,
    ocr: bool | str = False,
) -> list[Check]:
    """Check each figure and quotation of a memo, given as Markdown or plain text."""
    held = lease()
    return _checked(memo_input(text), held.engine, Path.cwd(), pdf, password, ocr)


def _checked(
    given: CheckInput,
    engine: Engine,
    folder: Path,
    pdf: PathName | Sequence[PathName] | None,
    password: str | None,
    ocr: bool | str,
) -> list[Check]:
    named = [pdf] if isinstance(pdf, str | os.PathLike) else pdf or ()
    if given.memo and not named:
        raise InvalidArgument("A memo needs its sources.", "Give pdf a PDF, a folder or a list.")
    pdfs = [Path(each).expanduser() for each in named]
    # A model's reply names its one document by a title.
    titles = {claim.file for claim in given.claims if claim.file}
    only = len(titles) == 1 and not any(map(names_pdf, titles))
    finder = PdfFinder(engine, folder, pdfs, only=only, password=password)
    use = OcrUse(ocr if isinstance(ocr, str) else "eng", everywhere=bool(ocr))
    checks = list(Checker(finder.sources, ocr=use).check_all(given.claims, given.memo))
    checks += (
        model.Check(model.Claim("skipped"), model.Status.UNREADABLE, part, error="skipped")
        for part in given.skipped
    )
    return [Check(each) for each in checks]


def _as_json(value: object) -> object:
    """Claims written in Python may hold a `Region`, other tuples, and paths."""
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return str(value) if isinstance(value, os.PathLike) else value
