"""The argument parser that all commands use."""

import argparse
from typing import Any, NoReturn

from pdfvision_gui.core.errors import InvalidArgument

NO_INPUT = 2
"""The exit status when a command is given nothing to work on."""


class Parser(argparse.ArgumentParser):
    """A mistake is an error like any other, and no abbreviation becomes part of the interface."""

    def __init__(self, prog: str, **options: Any) -> None:
        super().__init__(prog, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InvalidArgument(f"{message[:1].upper()}{message[1:]}.", f"See `{self.prog} --help`.")
