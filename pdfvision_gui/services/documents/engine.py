"""Where every front end starts: the engine opens documents."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from pdfvision_gui.services.documents.backend import Backend
from pdfvision_gui.services.documents.document import Document, describe
from pdfvision_gui.services.documents.files import SourceFile, identify

if TYPE_CHECKING:
    from pdfvision_gui.workers.pool import WorkerPool

__all__ = ["Engine", "identify"]


class Engine(Backend):
    """Safe to share between threads; every call may block."""

    def open(
        self,
        path: str | os.PathLike[str],
        password: str | None = None,
        *,
        pool: WorkerPool | None = None,
    ) -> Document:
        """With `pool`, the first look at the file does not wait for the engine's own workers."""
        source = SourceFile(Path(path), self.cache)
        file = source.pdf_file(password)
        info = describe(self, source, file, pool)
        if not info.needs_password:
            source.note_hash()
        return Document(self, source, file, info)
