"""What the window is put through. Prints its measurements as JSON."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import psutil
from PySide6.QtCore import QEvent, QObject
from PySide6.QtTest import QTest

from benchmarks._pulse import Watched
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.search.session import SearchState

_TYPED = ("net sales", "goodwill", "Minnesota", "hedging")
_HITS = 100_000


class Scene(Watched):
    def __init__(self) -> None:
        super().__init__()
        self.search, self.session = self.window.search, self.window.search.session

    def open(self, path: Path) -> None:
        self.window.open(path)
        self.until(
            lambda: PdfId(path) in self.session.results and self.session.state is SearchState.DONE
        )

    def go_to(self, page: int) -> None:
        canvas, sharp = self.window.documents.tabs[0].canvas, []
        connection = canvas.sharp.connect(lambda: sharp.append(True))
        canvas.go_to(page)
        canvas.viewport().update()
        self.until(lambda: sharp)
        canvas.sharp.disconnect(connection)

    def outcome(self, note: str) -> dict[str, Any]:
        return {"gap": self.longest_gap(), "note": note}


class _FirstPaint(QObject):
    """Notes when the list has painted hits of the query that is typed."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene, self.painted = scene, False
        scene.search.list.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        search = self._scene.search
        if event.type() == QEvent.Type.Paint and search.list.hits.rowCount():
            self.painted = search.session.request.texts == search.form.texts
        return False


def long_document(scene: Scene, path: Path) -> dict[str, Any]:
    start = time.perf_counter()
    scene.open(path)
    scene.until(
        lambda: scene.session.pages_extracted == scene.session.results[PdfId(path)].page_count
    )
    seen: dict[str, Any] = {"extracting": scene.outcome(f"{time.perf_counter() - start:.0f} s")}
    seen["keystrokes"], box, first = [], scene.search.form.boxes[0], _FirstPaint(scene)
    for text in _TYPED:
        box.clear()
        for key in text:
            scene.rest(0.15)
            first.painted, start = False, time.perf_counter()
            QTest.keyClicks(box, key)
            scene.until(lambda: first.painted)
            seen["keystrokes"].append(time.perf_counter() - start)
    scene.longest_gap()
    for page in range(1, len(scene.window.documents.tabs[0].geometries) + 1):
        scene.go_to(page)
    seen["scrolling"] = scene.outcome("each page drawn sharp")
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    seen["megabytes"] = sum(process.memory_info().rss for process in family) / 1e6
    scene.longest_gap()
    box.setText("in")
    scene.until(
        lambda: scene.session.request.texts == ("in",) and scene.session.state is SearchState.DONE
    )
    if (count := scene.session.hit_count) < _HITS:
        raise RuntimeError(f"only {count} hits")
    scene.search.list.scrollToBottom()
    scene.search.step(-1)
    scene.rest(0.5)
    box.setText("goodwill")
    scene.rest(1)
    seen["listing"] = scene.outcome(f"{count:,} hits, stepped through and then replaced")
    return seen


def heavy(scene: Scene, path: Path) -> dict[str, Any]:
    start = time.perf_counter()
    scene.open(path)
    scene.go_to(1)
    return scene.outcome(f"300,000 curves, {time.perf_counter() - start:.1f} s")


def ocr(scene: Scene, path: Path) -> dict[str, Any]:
    scene.open(path)
    scene.search.form.set_texts(["net sales"])
    scene.longest_gap()
    scene.search.coverage.read_pages({PdfId(path): range(20, 26)})
    scene.until(lambda: scene.session.ocr_progress == (6, 6))
    return scene.outcome("6 pages")


def many(scene: Scene, folder: Path) -> dict[str, Any]:
    process, held = psutil.Process(), []
    library = scene.window.library
    library.widen()
    for pool in (library.engine.pool, library.drawing):
        pool.warm_up(pool.size)  # A worker that starts on demand later would count as growth.
    scene.search.form.set_texts(["net sales"])
    paths = sorted(folder.iterdir())
    for batch in (paths[:-100], paths[-100:]):
        for path in batch:
            scene.open(path)
            scene.search.step(1)
            scene.go_to(1)
            scene.window.documents.close_all()
        scene.rest(1)
        held.append((process.memory_info().rss, process.num_threads() + process.num_fds()))
    (memory, handles), (memory_after, handles_after) = held
    return {"megabytes": (memory_after - memory) / 1e6, "handles": handles_after - handles}


if __name__ == "__main__":
    scenes, stage = {each.__name__: each for each in (long_document, heavy, ocr, many)}, Scene()
    try:
        print(json.dumps(scenes[sys.argv[1]](stage, Path(sys.argv[2]))))
    finally:
        stage.window.shut_down()
