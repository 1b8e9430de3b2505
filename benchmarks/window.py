"""The window: launch, typing, stalls and memory. Each scene runs in a process of its own."""

import json
import os
import random
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pymupdf

from benchmarks import documents
from benchmarks.harness import Bench, Row, benchmark, python, run

_BARE = """\
import os, sys, pymupdf
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QLabel

class Page(QLabel):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)

application, label = QApplication([]), Page()
drawn = pymupdf.open(sys.argv[1])[0].get_pixmap(dpi=96)
image = QImage(drawn.samples, drawn.width, drawn.height, drawn.stride, QImage.Format_RGB888)
label.setPixmap(QPixmap.fromImage(image))
label.show()
application.exec()
"""
_OURS = """\
import os, sys
from pdfvision_gui.ui import app

flags = app.parse_flags(sys.argv[1:])
library = app.start_opening(flags.paths)
from pdfvision_gui.ui.shell.application import run_viewer
from pdfvision_gui.ui.canvas.view import Canvas

def exit_when_sharp(canvas, *parts, build=Canvas.__init__):
    build(canvas, *parts)
    canvas.sharp.connect(lambda: os._exit(0))

Canvas.__init__ = exit_when_sharp
run_viewer(library, flags)
"""


def _scene(name: str, path: Path) -> dict[str, Any]:
    return dict(json.loads(run([sys.executable, "-m", "benchmarks._scenes", name, path])))


def _gap(doing: str, seen: dict[str, Any]) -> Row:
    return Row(f"Longest event-loop gap: {doing}", seen["gap"] * 1000, "ms", 50, note=seen["note"])


@benchmark
def launch(bench: Bench) -> Iterator[Row]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    ours, bare = python(_OURS, bench.filing), python(_BARE, bench.filing)
    race = bench.race(ours, bare, before=bench.forget, repeats=2 * bench.repeats + 1)
    yield race.row("Launch to first sharp page, over a bare script", 1.5, "×")


@benchmark
def long_document(bench: Bench) -> Iterator[Row]:
    seen = _scene("long_document", bench.long_filing)
    yield _gap("opening and extracting 1,600 pages", seen["extracting"])
    waits = seen["keystrokes"]
    row = bench.against_baseline(
        "Keystroke to first hits on screen, 1,600 pages", statistics.median(waits), at_most=0.06
    )
    slowest = f"the slowest of {len(waits)} keys {max(waits) * 1000:.0f} ms"
    yield row._replace(note=f"median {row.note}, {slowest}")
    yield _gap("scrolling through 1,600 pages", seen["scrolling"])
    yield Row("Memory of all processes after that", seen["megabytes"], "MB", 600, note="sum of RSS")
    yield _gap("listing 100,000 hits", seen["listing"])


@benchmark
def hard_pages(bench: Bench) -> Iterator[Row]:
    yield _gap("drawing a very heavy page", _scene("heavy", _heavy(bench.scratch() / "heavy.pdf")))
    yield _gap("OCR", _scene("ocr", bench.filing))


@benchmark
def many_documents(bench: Bench) -> Iterator[Row]:
    seen = _scene("many", documents.folder_of(_one_page(bench), 110, bench.scratch(), {}))
    work = "Growth from opening and closing 100 documents"
    yield Row(f"{work}: memory", seen["megabytes"], "MB", 10)
    yield Row(f"{work}: threads and handles", seen["handles"], "", 0)


def _one_page(bench: Bench) -> Path:
    with pymupdf.open(bench.filing) as document:
        document.select([55])
        document.save(path := bench.scratch() / "page.pdf", garbage=3)
    return path


def _heavy(path: Path) -> Path:
    """A page of 300,000 curves."""
    chance, document = random.Random(1), pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 72), "A heavy page")
    curves = (
        b"%d %d m %d %d %d %d v S\n" % (x, y, x + 30, y + 9, x + 9, y + 30)
        for x, y in ((chance.randrange(560), chance.randrange(700)) for _ in range(300_000))
    )
    document.update_stream(page.get_contents()[0], b"0.1 w\n" + b"".join(curves))
    document.save(path)
    return path
