"""What `check` and `foot` do with their checks: the table or JSON, the pack, the exit status."""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path

from pdfvision_gui.cli.output import print_json, print_result
from pdfvision_gui.cli.parser import DID_NOT_HOLD, Parser
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.claims.model import Check, Status
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.formats.reports.check_table import checks_table
from pdfvision_gui.formats.reports.checks import checks_report
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.inputs import CheckInput


def add_output_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--pack", type=Path, metavar="DIR", help="also write an evidence pack to this folder")
    add("--highlight-pdfs", action="store_true", help="put highlighted copies of PDFs in the pack")


def require_usable_output(flags: argparse.Namespace) -> None:
    """Before the work, which may be long."""
    if flags.highlight_pdfs and not flags.pack:
        raise InvalidArgument("--highlight-pdfs does nothing without --pack.", "Add --pack DIR.")
    if flags.pack:
        from pdfvision_gui.services.pack import require_free

        require_free(flags.pack)


def finish(
    checks: Sequence[Check],
    given: CheckInput,
    flags: argparse.Namespace,
    engine: Engine,
    progress: ProgressLine,
    searched: Sequence[Document] = (),
    ocr_language: str = "eng",
) -> int:
    """Write all that the flags ask for, and return the exit status."""
    if flags.pack:
        from pdfvision_gui.core.claims.review import Entry
        from pdfvision_gui.services.pack import write_pack

        index = write_pack(
            flags.pack,
            [Entry.of(check) for check in checks],
            lambda file, _: engine.open(file, flags.password),
            memo=given.memo,
            searched=searched,
            ocr_language=ocr_language,
            title=given.name,
            highlighted_pdfs=flags.highlight_pdfs,
            progress=progress.counter("pictures"),
        )
        progress.warn(f"Wrote the evidence pack. Open {index}.")
    for skipped in given.skipped:
        progress.warn(f"Not checked: {skipped}")
    progress.clear()
    if flags.json:
        print_json(checks_report(checks, given.memo, given.skipped))
    else:
        width = shutil.get_terminal_size((120, 0)).columns
        print_result(checks_table(checks, width, len(given.skipped)))
    held = not given.skipped and all(check.status is Status.CONFIRMED for check in checks)
    return 0 if held else DID_NOT_HOLD
