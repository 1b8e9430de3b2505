"""Build the standalone app for this system into dist/, try it, and pack it for download.

Run it where the package is installed with its extra `app`, and Tesseract is at hand.
"""

import importlib.metadata
import platform
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
APP = DIST / "pdfvision"
VERSION = importlib.metadata.version("pdfvision-gui")
STEM = f"pdfvision-{VERSION}-{platform.system()}-{platform.machine()}".lower()


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def add_licences(folder: Path) -> None:
    shutil.copy(HERE.parent / "LICENSE", folder)
    shutil.copy(BUILD / "app" / "THIRD-PARTY-NOTICES.txt", folder)


def try_out(programs: Path) -> None:
    run(sys.executable, HERE / "smoke.py", programs, "--standalone")


def pack_for_linux() -> None:
    share = APP / "share"
    share.mkdir()
    entry = shutil.copy(HERE / "linux" / "app.pdfvision.Viewer.desktop", share)
    facts = shutil.copy(HERE / "linux" / "app.pdfvision.Viewer.metainfo.xml", share)
    shutil.copy(HERE.parent / "resources" / "app-icon.svg", share / "app.pdfvision.Viewer.svg")
    shutil.copy(HERE / "linux" / "add-to-desktop", APP)
    run("desktop-file-validate", entry)
    run("appstreamcli", "validate", "--no-net", facts)
    add_licences(APP)
    try_out(APP)
    run("tar", "-czf", DIST / f"{STEM}.tar.gz", "--owner=0", "--group=0", "-C", DIST, APP.name)


def pack_for_windows() -> None:
    add_licences(APP)
    try_out(APP)
    script = HERE / "windows" / "installer.iss"
    run("iscc", f"/DVersion={VERSION}", f"/O{DIST}", f"/F{STEM}-setup", script)


def pack_for_macos() -> None:
    disk = BUILD / "disk"
    shutil.rmtree(disk, ignore_errors=True)
    # Unlike a plain copy, ditto keeps the bundle's signature whole.
    run("ditto", DIST / "pdfvision.app", disk / "pdfvision.app")
    (disk / "Applications").symlink_to("/Applications")
    add_licences(disk)
    try_out(disk / "pdfvision.app" / "Contents" / "MacOS")
    image = DIST / f"{STEM}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "pdfvision", "-srcfolder", disk, image)


if __name__ == "__main__":
    folders = ["--workpath", str(BUILD), "--distpath", str(DIST)]
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", *folders, HERE / "app.spec")
    {"linux": pack_for_linux, "win32": pack_for_windows, "darwin": pack_for_macos}[sys.platform]()
