"""`pdfvision verify`: check that an evidence pack and its sources are as they were."""

from pathlib import Path

from pdfvision_gui.cli.output import print_json, print_result
from pdfvision_gui.cli.parser import DID_NOT_HOLD, Parser, add_password_flags, password_of
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.pack.verification import Verification
from pdfvision_gui.formats.plain import one_line
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.pack.verifying import verify_pack


def run(argv: list[str]) -> int:
    parser = _parser()
    flags = parser.parse_args(argv)
    if flags.pack is None:
        return parser.no_input("No pack was given.")
    password = password_of(flags)
    with Engine(use_cache=False, fork=True) as engine, ProgressLine() as progress:
        progress.subject = flags.pack.name
        tell = progress.counter("pictures")
        result = verify_pack(flags.pack, engine, flags.sources, password=password, progress=tell)
    if flags.json:
        print_json(result)
    else:
        print_result("".join(f"{one_line(line)}\n" for line in _lines(result)))
    return 0 if result.ok else DID_NOT_HOLD


def _lines(result: Verification) -> list[str]:
    changes = [
        f"Claim {change.number}: {change.recorded} in the pack, {change.status} today."
        f" {change.reason}"
        for change in result.status_changes
    ]
    if changes:
        changes = ["", f"Today's rules would change {counted(len(changes), 'claim')}:", *changes]
    if not result.ok:
        verdict = f"Not verified: {counted(len(result.problems), 'problem')}."
        return [*(problem.message for problem in result.problems), *changes, "", verdict]
    files = counted(result.files_hashed, "file")
    return [
        f"Verified: {files} and {counted(len(result.unchanged_sources), 'PDF')} unchanged;"
        f" {counted(result.pictures_redrawn, 'picture')} drawn again and found alike;"
        f" {counted(result.claims_checked, 'claim')} checked again.",
        f"SHA-256 of the manifest: {result.manifest_sha256}",
        "A pack is not signed. To rule out forgery, compare that hash with its author's.",
        *changes,
    ]


def _parser() -> Parser:
    parser = Parser(
        "pdfvision verify",
        description="Check a pack's hashes, and its claims and pictures against the PDFs.",
        epilog="Exit status: 0 verified, 3 something changed or is missing, 1 error, 2 no input.",
    )
    add = parser.add_argument
    add("pack", nargs="?", type=Path, metavar="PACK", help="the folder of the pack")
    add("--sources", type=Path, metavar="DIR", help="look for the PDFs here, and nowhere else")
    add("--json", action="store_true", help="print JSON")
    add_password_flags(parser)
    return parser
