"""Which PDFs a user means by some files and folders."""

from collections.abc import Iterable
from pathlib import Path


def find_pdfs(paths: Iterable[str | Path]) -> list[Path]:
    """Files as given, and for a folder the PDFs at any depth below it, by name. None twice.

    Hidden files and folders are left out, such as the `._` twins that macOS adds to an archive.
    """
    found: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            below = (
                pdf
                for pdf in path.rglob("*.[pP][dD][fF]")
                if not pdf.is_dir()
                and not any(part.startswith(".") for part in pdf.relative_to(path).parts)
            )
            found += sorted(below, key=lambda pdf: str(pdf).casefold())
        else:
            found.append(path)
    return list(dict.fromkeys(found))
