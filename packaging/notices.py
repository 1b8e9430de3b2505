"""The licence notices of everything that the standalone app carries."""

import importlib.metadata
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

import pdfvision_gui

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|thirdparty|gnu_", re.I)
INTRODUCTION = """\
pdfvision-gui is free software under the GNU Affero General Public License, version 3 (see LICENSE).
This app also carries the works below, each unchanged and under its own terms.

Qt and PySide6 are used under the GNU LGPL, version 3. They are separate shared libraries, which you
may replace with your own builds. Their source is at https://download.qt.io/official_releases/.
MuPDF and PyMuPDF are used under the GNU AGPL, version 3. Their source is at https://mupdf.com/ and
https://github.com/pymupdf/. Tesseract and its language data are under the Apache License 2.0. Their
source is at https://github.com/tesseract-ocr/. The programs start through PyInstaller's bootloader,
which is under the GNU GPL with an exception for the programs that it starts. The works inside Qt
are listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html. The source of a system package is in
the archive of the system that built this app, under the name and version given below.
"""


def notices(carried: list[Path]) -> str:
    """`carried` holds the original of every module, library and model in the app."""
    ours = Path(pdfvision_gui.__file__).resolve().parent
    files = (file.resolve() for file in carried if file.is_file())
    unclaimed = {file for file in files if not file.is_relative_to(ours)}
    sections = [*_python_packages(unclaimed), _python(unclaimed), *_system_packages(unclaimed)]
    if unclaimed:
        names = "\n".join(sorted({file.name for file in unclaimed}))
        sections.append(("Other files, under their makers' terms", names))
    texts = Path(__file__).with_name("licenses").iterdir()
    sections += [(file.stem, _read([file])) for file in sorted(texts)]
    return "\n\n".join(
        [INTRODUCTION, *(f"{'=' * 80}\n{name}\n\n{text}" for name, text in sections)]
    )


def _python_packages(unclaimed: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(importlib.metadata.distributions(), key=lambda each: each.name.lower()):
        files = [Path(file.locate()).resolve() for file in package.files or ()]
        if unclaimed.isdisjoint(files):
            continue
        unclaimed.difference_update(files)
        facts = package.metadata
        terms = facts.get_all("License-Expression") or facts.get_all("License") or []
        texts = filter(_is_licence, files)
        yield f"{package.name} {package.version}", "\n\n".join([*terms, _read(texts)])


def _is_licence(file: Path) -> bool:
    named = LICENCE_FILE.match(file.name) or file.parent.name == "licenses"
    return bool(named) and file.suffix not in (".py", ".pyc")


def _python(unclaimed: set[Path]) -> tuple[str, str]:
    library = Path(sysconfig.get_path("stdlib")).resolve()
    home = Path(sys.base_prefix).resolve()
    # A system's Python shares /usr with everything else.
    own = library if home == Path("/usr") else home
    unclaimed -= {file for file in unclaimed if file.is_relative_to(own)}
    texts = [folder / "LICENSE.txt" for folder in (library, home)]
    return f"Python {platform.python_version()}", _read(texts)


def _system_packages(unclaimed: set[Path]) -> Iterator[tuple[str, str]]:
    owners: dict[str, list[Path]] = {}
    for file in sorted(unclaimed):
        if owner := _debian_owner(file) or _homebrew_owner(file):
            owners.setdefault(*owner)
            unclaimed.remove(file)
    for name, texts in sorted(owners.items()):
        yield name, _read(texts)
    # Debian's notices refer to these by name.
    for file in sorted(Path("/usr/share/common-licenses").glob("*")):
        if not file.is_symlink():
            yield str(file), _read([file])


def _debian_owner(file: Path) -> tuple[str, list[Path]] | None:
    if not shutil.which("dpkg-query"):
        return None
    # A library in /usr/lib may be recorded under /lib.
    paths = [str(file), str(file).removeprefix("/usr")]
    answer = subprocess.run(["dpkg-query", "-S", *paths], capture_output=True, text=True).stdout
    if not (owner := re.search(r"^([\w.+-]+)[:,]", answer, re.M)):
        return None
    name = owner[1]
    version = subprocess.check_output(["dpkg-query", "-Wf", "${Version}", name], text=True)
    return f"{name} {version} (system package)", [Path("/usr/share/doc", name, "copyright")]


def _homebrew_owner(file: Path) -> tuple[str, list[Path]] | None:
    for keg in file.parents:
        if keg.parent.parent.name == "Cellar":
            texts = [each for each in keg.iterdir() if LICENCE_FILE.match(each.name)]
            return f"{keg.parent.name} {keg.name} (Homebrew)", texts
    return None


def _read(files: Iterable[Path]) -> str:
    return "\n\n".join(file.read_text("utf-8", "replace") for file in files if file.is_file())
