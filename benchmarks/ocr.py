"""OCR of a scanned document, against the loop that anyone would write."""

import json
from collections.abc import Iterator
from pathlib import Path

import pymupdf

from benchmarks.harness import Bench, Row, benchmark, pdfvision, python, run

_PAGES = range(14, 26)
"""Prose and tables from the filing's discussion of its results."""
_PHRASE = "sales"

_SERIAL = """\
import os, sys, pymupdf, pytesseract
from PIL import Image
os.environ["OMP_THREAD_LIMIT"] = "1"
for page in pymupdf.open(sys.argv[1]):
    pixmap = page.get_pixmap(dpi=300)
    pytesseract.image_to_data(Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples))
"""


def _scanned(source: Path, target: Path) -> Path:
    original, scan = pymupdf.open(source), pymupdf.open()
    for page in map(original.load_page, _PAGES):
        copy = scan.new_page(width=page.rect.width, height=page.rect.height)
        copy.insert_image(copy.rect, pixmap=page.get_pixmap(dpi=300, colorspace="gray"))
    scan.save(target, deflate=True)
    return target


def _hits(path: Path, *flags: str) -> int:
    report = run(pdfvision(path, "--search", _PHRASE, "--matches-only", "--json", *flags))
    return len(json.loads(report)["matches"])


@benchmark
def throughput(bench: Bench) -> Iterator[Row]:
    scan = _scanned(bench.filing, bench.scratch() / "scan.pdf")
    serial = bench.time(python(_SERIAL, scan), repeats=1)
    ours = bench.time(lambda: _hits(scan, "--ocr"), before=bench.forget, repeats=1)
    note = f"{len(_PAGES)} pages in {ours:.1f} s against {serial:.1f} s"
    work = "OCR throughput against a serial pytesseract loop"
    yield Row(work, serial / ours, "×", at_least=1.7, note=note)
    found = _hits(scan, "--ocr")
    printed = _hits(bench.filing, "--pages", f"{_PAGES[0] + 1}-{_PAGES[-1] + 1}")
    work = "Hits on those scans against hits on the original pages"
    yield Row(work, 100 * found / printed, "%", at_least=95, note=f"{found} of {printed}")
