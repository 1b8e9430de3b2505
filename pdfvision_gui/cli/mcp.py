"""`pdfvision mcp ROOT`: let an agent read and cite the PDFs in one folder."""

from pathlib import Path

from pdfvision_gui.cli.parser import Parser
from pdfvision_gui.core.errors import FileMissing, InvalidArgument, PdfVisionError
from pdfvision_gui.mcp.root import Root
from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.ocr import require_ocr


def run(argv: list[str]) -> int:
    parser = Parser(
        "pdfvision mcp",
        description="Serve the PDFs in a folder to an MCP client, over standard input and output.",
    )
    parser.add_argument("root", nargs="?", metavar="ROOT", help="the only folder that is read")
    parser.add_argument("--ocr", action="store_true", help="let a call ask for OCR of scans")
    parser.add_argument("--ocr-lang", metavar="LANG", help="such as eng+deu (default: eng)")
    flags = parser.parse_args(argv)
    if not flags.root:
        return parser.no_input("No folder was given.")
    if flags.ocr_lang is not None and not flags.ocr:
        raise InvalidArgument("--ocr-lang does nothing without --ocr.", "Add --ocr.")
    # A client's configuration passes through no shell that would expand the ~.
    folder = Path(flags.root).expanduser()
    if not folder.is_dir():
        raise FileMissing(f"{folder} is not a folder.", "Give the folder that holds the PDFs.")
    ocr = Ocr("eng" if flags.ocr_lang is None else flags.ocr_lang) if flags.ocr else None
    if ocr:
        require_ocr(ocr.language)
    with Engine() as engine:
        engine.pool.warm_up(1)  # It loads MuPDF while this process loads the SDK.
        try:
            from pdfvision_gui.mcp.server import serve
        except ImportError as error:
            raise PdfVisionError(
                f"The MCP server needs the mcp package, version 2 ({error}).",
                "Install it with: pip install 'pdfvision-gui[mcp]'",
            ) from None
        serve(Root(folder, engine), ocr)
    return 0
