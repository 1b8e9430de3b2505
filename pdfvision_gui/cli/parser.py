"""The argument parser that all commands use."""

import argparse
import sys
from typing import Any, NoReturn

from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.store.logs import log_verbosely

NO_INPUT = 2
"""The exit status when a command is given nothing to work on."""
DID_NOT_HOLD = 3
"""The exit status when a check ran, and something was not confirmed."""


class _Verbose(argparse.Action):
    def __call__(self, *_: Any, **__: Any) -> None:
        log_verbosely()


class Parser(argparse.ArgumentParser):
    """A mistake is an error like any other, and no abbreviation becomes part of the interface."""

    def __init__(self, prog: str, **options: Any) -> None:
        super().__init__(prog, allow_abbrev=False, **options)
        self.add_argument("--verbose", action=_Verbose, nargs=0, help="log each step to stderr")

    def no_input(self, cause: str) -> int:
        print(f"pdfvision: {cause}\n\n{self.format_help()}", end="", file=sys.stderr)
        return NO_INPUT

    def error(self, message: str) -> NoReturn:
        raise InvalidArgument(f"{message[:1].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


def add_password_flags(parser: Parser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--password", help="the password of a locked PDF")
    add("--password-stdin", action="store_true", help="read the password from standard input")


def password_of(flags: argparse.Namespace) -> str | None:
    if not flags.password_stdin:
        password: str | None = flags.password
        return password
    if sys.stdin.isatty():
        import getpass

        return getpass.getpass("PDF password: ")
    line = sys.stdin.readline().rstrip("\r\n")
    if not line:
        raise InvalidArgument("Standard input held no password.", "Send it as the first line.")
    return line
