"""The memory of a worker that draws page after page."""

from collections.abc import Iterator

import psutil

from benchmarks import documents
from benchmarks.harness import Bench, Row, benchmark


@benchmark
def scans(bench: Bench) -> Iterator[Row]:
    from pdfvision_gui.services.documents.engine import Engine
    from pdfvision_gui.workers.tasks import render_rgb

    scan = documents.scanned(bench.filing, 60, bench.scratch() / "scan.pdf")
    sizes = []
    with Engine(workers=1) as engine:
        document = engine.open(scan)
        worker = psutil.Process(*engine.pool.pids())
        for survey in list(document.surveys()):
            document.submit(render_rgb, survey.number, survey.geometry.bounds, (900, 1165)).result()
            sizes.append(worker.memory_info().rss)
    yield Row("A worker's most memory while drawing 60 colour scans", max(sizes) / 1e6, "MB")
