"""The flags of `pdfvision PDF`, and which of them go together."""

import argparse
from collections.abc import Iterator

from pdfvision_gui.cli.parser import Parser
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.limits import MAX_RENDER_SCALE
from pdfvision_gui.core.version import __version__

_FORMATS = ("markdown", "json", "xml", "toon")
_FREE_TEXT = ("--search", "--password")
_EPILOG = """\
other commands (each has its own --help):
  pdfvision check FILE      check a memo, claims or citations against their PDFs
  pdfvision tables PDF      read the tables as cells
  pdfvision foot PDF        add up every total again
  pdfvision verify PACK     re-check an evidence pack
  pdfvision index FOLDER    index PDFs for quick searches
  pdfvision mcp ROOT        serve a folder of PDFs over MCP
  pdfvision clear-cache     delete the cache

examples:
  pdfvision report.pdf --search "net sales" --matches-only
  pdfvision report.pdf -p 3 --render --render-region 72,180,468,40 --render-output crops

exit status: 0 done, also with no hits; 1 error; 2 no input given"""

_SWITCHES = ("search-case-sensitive", "search-whole-word", "search-whole-line")
_MODES = ("search-regex", "search-figure", "search-quote", "search-meaning")
_DRAWING = ("render", "render-proof", "render-visual-regions")
_NEEDS_ONE_OF = {
    **dict.fromkeys((*_MODES, *_SWITCHES, "matches-only", "render-proof"), ("search",)),
    "search-limit": ("search-meaning",),
    "render-region": ("render",),
    "render-scale": _DRAWING,
    "render-output": _DRAWING,
    "ocr-lang": ("ocr",),
}
_EXCLUDES = {
    "search-regex": ("search-figure", "search-quote", "search-meaning"),
    "search-figure": ("search-quote", "search-meaning", *_SWITCHES),
    "search-quote": ("search-meaning", *_SWITCHES),
    "search-meaning": _SWITCHES,
    "matches-only": ("render-region", "visual-regions", "render-visual-regions"),
    "password": ("password-stdin",),
}


def build_parser() -> Parser:
    parser = Parser(
        "pdfvision",
        usage="%(prog)s PDF [PDF or folder ...] [flags]",
        description="Read, search and crop PDFs. Every report says what could not be searched.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("paths", nargs="*", help=argparse.SUPPRESS)
    add("-v", "--version", action="version", version=__version__, help="show the version and exit")
    add("-p", "--pages", metavar="2-4,7", help="the pages to read (default: all)")
    add("-f", "--format", action="append", type=str.lower, choices=_FORMATS, default=[])
    for name in _FORMATS:
        note = " (the default)" if name == _FORMATS[0] else ""
        shortcut = f"the same as --format {name}{note}"
        add(f"--{name}", action="append_const", dest="format", const=name, help=shortcut)
    add("--password", type=_unguarded, help="the password of a locked PDF")
    add("--password-stdin", action="store_true", help="read the password from standard input")
    add("--no-cache", action="store_true", help="neither read nor write the cache")

    add = parser.add_argument_group("searching").add_argument
    add("--search", action="append", type=_unguarded, metavar="Q", help="find Q; may be repeated")
    add("--search-regex", action="store_true", help="Q is a regular expression")
    add("--search-figure", action="store_true", help="Q is an amount, however it is printed")
    add("--search-quote", action="store_true", help="Q is a quotation; show what differs")
    add("--search-meaning", action="store_true", help="Q is a question; list passages best first")
    add("--search-limit", type=_count, metavar="N", help="how many passages (default: 20)")
    add("--search-case-sensitive", action="store_true", help="letter case must match")
    add("--search-whole-word", action="store_true", help="match whole words only")
    add("--search-whole-line", action="store_true", help="match whole lines only")
    add("--matches-only", action="store_true", help="report the hits, without the pages' text")
    add("--ocr", action="store_true", help="also read the pages with Tesseract")
    add("--ocr-lang", metavar="eng+deu", help="Tesseract's languages (default: eng)")

    add = parser.add_argument_group("pictures").add_argument
    add("-r", "--render", action="store_true", help="draw each page; with --matches-only, each hit")
    add("--render-region", type=Box.parse, metavar="x,y,w,h", help="draw this part of one page")
    add("--render-proof", action="store_true", help="draw each hit under its table's headers")
    add("--render-visual-regions", action="store_true", help="draw each table and figure")
    add("--render-scale", type=_scale, metavar="N", help="pixels per point (default: 2)")
    add("--render-output", metavar="DIR", help="where pictures go (default: a temporary folder)")

    add = parser.add_argument_group("more in the full report").add_argument
    add("--form-fields", action="store_true", help="list form fields")
    add("--links", action="store_true", help="list links")
    add("--annotations", action="store_true", help="list annotations")
    add("--layout", action="store_true", help="list blocks, headings and tables")
    add("--visual-regions", action="store_true", help="list tables and figures worth a crop")
    return parser


def parse_flags(parser: Parser, argv: list[str]) -> argparse.Namespace:
    """Afterwards `format` is one name."""
    flags = parser.parse_intermixed_args(list(_guarded(argv)))
    formats = list(dict.fromkeys(flags.format)) or [_FORMATS[0]]
    if len(formats) > 1:
        raise InvalidArgument(f"{' and '.join(formats)} were both asked for.", "Choose one format.")
    flags.format = formats[0]
    given = {
        name.replace("_", "-") for name, value in vars(flags).items() if value not in (None, False)
    }
    for name, needed in _NEEDS_ONE_OF.items():
        if name in given and given.isdisjoint(needed):
            wanted = " or ".join(f"--{other}" for other in needed)
            raise InvalidArgument(f"--{name} does nothing alone.", f"Add {wanted}, or drop it.")
    for name, excluded in _EXCLUDES.items():
        for other in excluded:
            if {name, other} <= given:
                raise InvalidArgument(f"--{name} does not go with --{other}.", "Drop one of them.")
    return flags


def _guarded(argv: list[str]) -> Iterator[str]:
    """Put a space before free text, so that argparse never takes `-5%` or `--` for a flag."""
    words = iter(argv)
    for word in words:
        name, equals, attached = word.partition("=")
        value = (attached if equals else next(words, None)) if name in _FREE_TEXT else None
        yield word if value is None else f"{name}= {value}"


def _unguarded(text: str) -> str:
    return text[1:]


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise InvalidArgument(f"{text!r} is not a count.", "Give a whole number from 1.")
    return int(text)


def _scale(text: str) -> float:
    try:
        scale = float(text)
    except ValueError:
        scale = 0
    if not 0 < scale <= MAX_RENDER_SCALE:
        raise InvalidArgument(
            f"{text!r} is not a render scale.",
            f"Give a number above 0 and up to {MAX_RENDER_SCALE:g}.",
        )
    return scale
