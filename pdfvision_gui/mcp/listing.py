"""list_documents."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from pydantic import Field

from pdfvision_gui.core.errors import FileMissing
from pdfvision_gui.mcp.call import Answer, Call, Setting
from pdfvision_gui.mcp.describe import file_facts
from pdfvision_gui.mcp.root import is_pdf_name

_MOST_ENTRIES = 200_000


class ListDocuments(Call):
    """List the PDFs in the server's folder and below it, by name, without opening them.

    The other tools take each filePath as it is given here. If truncated is true, narrow the list
    with subdirectory or pattern.
    """

    name = "list_documents"

    subdirectory: str = Field(default="", description="List only this folder and those below it.")
    pattern: str = Field(
        default="",
        max_length=1_000,
        description="A glob for filePath, such as invoices/*2025*. Letter case is ignored.",
    )
    max_results: int = Field(default=50, ge=1, le=200, description="Files in the answer.")

    def answer(self, setting: Setting) -> Answer:
        root = setting.root
        top = root.locate(self.subdirectory)
        if not os.path.isdir(top):  # noqa: PTH112  (`Path` raises for a name that is too long)
            raise FileMissing(f"There is no folder {self.subdirectory}.", "Leave out subdirectory.")
        unreadable: list[OSError] = []
        entries = _entries(top, unreadable)
        files: list[Answer] = []
        for path in islice(entries, _MOST_ENTRIES):
            if is_pdf_name(path.name) and root.holds(path):
                name = root.name_of(path)
                if self._fits(name, path.relative_to(top).as_posix()):
                    files += _described(path, name, unreadable)
        files.sort(key=lambda file: file["filePath"].casefold())
        scan_truncated = next(entries, None) is not None
        return {
            "files": files[: self.max_results],
            "total": len(files),
            "totalExact": not scan_truncated and not unreadable,
            "truncated": len(files) > self.max_results,
            "scanTruncated": scan_truncated,
            **({"unreadable": len(unreadable)} if unreadable else {}),
        }

    def _fits(self, *names: str) -> bool:
        # Here * crosses folders by itself, and **/ may also stand for none.
        pattern = self.pattern.casefold().removeprefix("./") or "*"
        patterns = pattern, pattern.replace("**/", "")
        return any(fnmatchcase(name.casefold(), glob) for name in names for glob in patterns)


def _entries(top: Path, unreadable: list[OSError]) -> Iterator[Path]:
    """Hidden entries are left out, and links to folders are not followed."""
    for folder, folders, files in os.walk(top, onerror=unreadable.append):
        folders[:] = (name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in (*files, *folders) if not name.startswith("."))


def _described(path: Path, name: str, unreadable: list[OSError]) -> Iterator[Answer]:
    try:
        status = path.stat()
    except OSError as error:
        unreadable.append(error)
        return
    if stat.S_ISREG(status.st_mode):
        yield {"filePath": name, **file_facts(status.st_size, status.st_mtime_ns)}
