"""Find the Tesseract program and its languages, or say how to get them."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pdfvision_gui.core.errors import InvalidArgument, OcrUnavailable

_LANGUAGE = re.compile(r"\w+(?:/\w+)?", re.ASCII)
_NOT_LANGUAGES = {"osd", "equ", "snum"}
_LISTING_SECONDS = 20
_MODELS = "https://github.com/tesseract-ocr/tessdata_fast"


def find_program() -> str:
    """A standalone build's own Tesseract, else the one on the PATH or in a usual place."""
    folders = [*_bundled(), *os.get_exec_path(), *_usual_folders()]
    program = shutil.which("tesseract", path=os.pathsep.join(map(str, folders)))
    if not program:
        raise OcrUnavailable("OCR needs Tesseract, which is not installed.", _program_advice())
    return program


def installed_version() -> str:
    """As in "tesseract 5.3.0"."""
    return _ask("--version").partition("\n")[0].strip()


def installed_languages() -> list[str]:
    listing = _ask("--list-langs")
    names = {line.strip().replace("\\", "/") for line in listing.splitlines()}
    return sorted(filter(_LANGUAGE.fullmatch, names - _NOT_LANGUAGES))


def require_language(language: str) -> None:
    """Given `eng+deu` without German, Tesseract itself would go on in English and say nothing."""
    wanted = language.split("+")
    if not all(map(_LANGUAGE.fullmatch, wanted)):
        raise InvalidArgument(
            f"{language!r} does not name OCR languages.",
            "Give Tesseract's codes joined by +, as in eng or eng+deu.",
        )
    installed = installed_languages()
    if missing := [code for code in wanted if code not in installed]:
        raise OcrUnavailable(
            f"Tesseract has no language {' or '.join(missing)} "
            f"(it has {', '.join(installed) or 'none'}).",
            language_advice(missing),
        )


def _ask(option: str) -> str:
    try:
        return subprocess.run(
            [find_program(), option],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_LISTING_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError) as error:
        raise OcrUnavailable(f"Tesseract does not start ({error}).", _program_advice()) from None


def _bundled() -> list[Path]:
    root = getattr(sys, "_MEIPASS", None)
    return [Path(root, "tesseract")] if root else []


def _usual_folders() -> list[Path]:
    """The Windows installer leaves the PATH alone, and Finder passes on none of Homebrew's."""
    if sys.platform == "win32":
        roots = (r"%ProgramFiles%", r"%ProgramFiles(x86)%", r"%LocalAppData%\Programs")
        return [Path(os.path.expandvars(root), "Tesseract-OCR") for root in roots]
    if sys.platform == "darwin":
        return [Path(root, "bin") for root in ("/opt/homebrew", "/usr/local", "/opt/local")]
    return []


def _program_advice() -> str:
    if sys.platform == "win32":
        return "Install it with: winget install UB-Mannheim.TesseractOCR"
    if sys.platform == "darwin":
        return "Install it with: brew install tesseract"
    return _linux_advice(["eng"])


def language_advice(codes: list[str]) -> str:
    if not all(re.fullmatch(r"[a-z]{3}(_[a-z_]+)?", code) for code in codes):
        return "Its codes are three small letters, such as eng, deu or fra."
    files = " and ".join(f"{code}.traineddata" for code in codes)
    if _bundled() or sys.platform == "win32":
        folder = os.environ.get("TESSDATA_PREFIX") or Path(find_program()).with_name("tessdata")
        return f"Save {files} from {_MODELS} in {folder}"
    if sys.platform == "darwin":
        return "Install more languages with: brew install tesseract-lang"
    return _linux_advice(codes)


def _linux_advice(codes: list[str]) -> str:
    for manager, command, package in (
        ("dnf", "dnf install tesseract", "tesseract-langpack-{}"),
        ("pacman", "pacman -S tesseract", "tesseract-data-{}"),
        ("zypper", "zypper install tesseract-ocr", "tesseract-ocr-traineddata-{}"),
    ):
        if shutil.which(manager):
            return f"Install it with: sudo {command} {' '.join(map(package.format, codes))}"
    packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in codes)
    return f"Install it with: sudo apt install tesseract-ocr {packages}"
