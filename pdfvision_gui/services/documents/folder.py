"""Which PDFs a user means by some files and folders."""

import os
from collections.abc import Iterable
from pathlib import Path


def find_pdfs(paths: Iterable[str | Path]) -> list[Path]:
    """Files as given, and for a folder the PDFs at any depth below it, by name. None twice.

    Hidden files and folders are left out, such as the `._` twins that macOS adds to an archive.
    A folder that cannot be listed stands for its PDFs, so that opening it reports the gap.
    """
    found: dict[Path, Path] = {}
    for given in map(Path, paths):
        is_folder = os.path.isdir(given)  # noqa: PTH112  (`is_dir` raises where access is denied)
        for path in _below(given) if is_folder else [given]:
            found.setdefault(path.absolute(), path)
    return list(found.values())


def _below(top: Path) -> list[Path]:
    found: list[Path] = []
    visited = set()
    walk = os.walk(top, onerror=lambda error: found.append(Path(error.filename)), followlinks=True)
    for folder, subfolders, files in walk:
        real = os.path.realpath(folder)
        if real in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        found += (
            Path(folder, name)
            for name in files
            if name.lower().endswith(".pdf") and not name.startswith(".")
        )
    return sorted(found, key=lambda path: str(path).casefold())
