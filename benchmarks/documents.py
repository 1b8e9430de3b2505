"""Large inputs, made from one real filing. Copies get a stamp, so that no two pages read alike."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

import pymupdf

from pdfvision_gui.services.documents.engine import Engine


class _Stamped:
    """A PDF whose pages all draw one more content stream, which holds the stamp."""

    def __init__(self, source: Path) -> None:
        self.pdf = pymupdf.open(source)
        self._stream = self.pdf.get_new_xref()
        self.pdf.update_object(self._stream, "<<>>")
        for page in self.pdf:
            page.insert_font("helv")
            page.wrap_contents()
            streams = " ".join(f"{xref} 0 R" for xref in [*page.get_contents(), self._stream])
            self.pdf.xref_set_key(page.xref, "Contents", f"[{streams}]")

    def copy(self, number: int) -> bytes:
        self.pdf.update_stream(self._stream, b"BT /helv 7 Tf 20 8 Td (Copy %d) Tj ET" % number)
        return self.pdf.tobytes()


def repeated(source: Path, times: int, target: Path) -> Path:
    stamped, whole = _Stamped(source), pymupdf.open()
    for number in range(times):
        whole.insert_pdf(pymupdf.open(stream=stamped.copy(number)))
    whole.save(target)
    return target


def scanned(source: Path, count: int, target: Path) -> Path:
    """The first pages as a colour scanner gives them."""
    scan = pymupdf.open()
    for page in pymupdf.open(source).pages(0, count):
        picture = page.get_pixmap(dpi=150).tobytes("jpg", jpg_quality=40)
        scan.new_page(width=page.rect.width, height=page.rect.height).insert_image(
            page.rect, stream=picture
        )
    scan.save(target)
    return target


def folder_of(source: Path, count: int, folder: Path, planted: Mapping[int, str]) -> Path:
    """`planted` gives, by a copy's number, a phrase for its middle page alone."""
    stamped = _Stamped(source)
    for number in range(count):
        content = stamped.copy(number)
        if number in planted:
            pdf = pymupdf.open(stream=content)
            pdf[len(pdf) // 2].insert_text((200, 20), planted[number])
            content = pdf.tobytes()
        (folder / f"filing-{number:03}.pdf").write_bytes(content)
    return folder


def archive_of(sources: Sequence[Path], pages: int, folder: Path) -> Path:
    """Copies of `sources` in turn, up to that many pages, which the cache already knows.

    Each copy has its own hash. Surveying them all would take long and give the same records, so
    those of its source are put into the cache under that hash.
    """
    with Engine() as engine:
        assert engine.cache
        originals = [engine.open(source) for source in sources]
        for original in originals:
            list(original.surveys())
        for number, original in enumerate(itertools.cycle(originals)):
            if pages <= 0:
                break
            pages -= original.info.page_count
            content = Path(original.file.path).read_bytes() + b"\n%% Copy %d\n" % number
            (folder / f"filing-{number:04}.pdf").write_bytes(content)
            key = hashlib.sha256(content).hexdigest()
            every = range(original.info.page_count + 1)
            for kind in ("info", "survey"):
                for page, packed in engine.cache.get_many(original.file.key, kind, every).items():
                    engine.cache.put(key, kind, page, packed)
    return folder
