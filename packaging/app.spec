"""What PyInstaller puts into the standalone app. Build it with build_app.py."""

import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.ocr.program import find_program

HERE = Path(globals()["SPECPATH"])
WORK = Path(globals()["workpath"])
sys.path.append(str(HERE))

from notices import notices  # noqa: E402

# All of PyMuPDF's layout models stay, since which of them it loads changes between releases.
UNUSED_DATA = re.compile(r"PySide6.*translations|mupdf-devel|onnxruntime.*\.onnx$")
# A newer system's graphics drivers would not load against our older copies.
LEFT_TO_THE_SYSTEM = re.compile(r"lib(stdc\+\+|gcc_s)\.so")


def tesseract():
    """This machine's Tesseract as (binaries, data), where `ocr.program` will look for it."""
    program = Path(find_program()).resolve()
    listing = subprocess.check_output([program, "--list-langs"], text=True)
    models = Path(listing.split('"')[1])
    data = [(models / f"{name}.traineddata", "tesseract/tessdata") for name in ("eng", "osd")]
    if sys.platform == "linux":
        return [(program, "tesseract/bin")], [*data, (HERE / "linux" / "tesseract", "tesseract")]
    # Windows looks for a program's libraries beside it.
    return [(file, "tesseract") for file in (program, *program.parent.glob("*.dll"))], data


def icon():
    """PyInstaller makes each system's own kind of icon from a PNG."""
    reader = QImageReader(str(resource_path("app-icon.svg")))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(png := str(WORK / "icon.png")):
        raise SystemExit(f"The icon could not be drawn: {reader.errorString()}")
    return png


# Importing the layout package, as the analysis does, starts its model's runtime.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
tesseract_binaries, tesseract_data = tesseract()
found = Analysis(
    [str(HERE / "launcher.py")],
    binaries=tesseract_binaries,
    datas=[*tesseract_data, (resource_path(), "pdfvision_gui/resources")],
    # Workers load their tasks by name, PyMuPDF its layout model, and isal one extension another.
    hiddenimports=[*collect_submodules("pdfvision_gui"), "pymupdf.layout", "isal.igzip_lib"],
    excludes=["IPython", "PySide6.QtNetwork", "pymupdf4llm", "readline", "setuptools", "tkinter"],
    # python-docx opens its templates as parts/../templates, so that folder has to exist.
    module_collection_mode={"docx.parts": "pyz+py"},
    hookspath=[str(HERE / "hooks")],
)
binaries = [entry for entry in found.binaries if not LEFT_TO_THE_SYSTEM.match(entry[0])]
models = [entry for entry in found.datas if entry[0].endswith(".traineddata")]
carried = [Path(source) for _, source, _ in (*found.pure, *binaries, *models)]
(WORK / "THIRD-PARTY-NOTICES.txt").write_text(notices(carried), "utf-8")

modules = PYZ(found.pure)
picture = None if sys.platform == "linux" else icon()
programs = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=picture)
    # The first is the one that Finder starts.
    for name, console in [("pdfvision-gui", False), ("pdfvision", True)]
]
data = [entry for entry in found.datas if not UNUSED_DATA.search(entry[0])]
folder = COLLECT(*programs, binaries, data, name="pdfvision")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="pdfvision.app",
        icon=picture,
        bundle_identifier="app.pdfvision.Viewer",
        version=importlib.metadata.version("pdfvision-gui"),
        info_plist={
            # The console program would otherwise keep the whole bundle out of the Dock.
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "PDF document",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["com.adobe.pdf"],
                }
            ],
        },
    )
