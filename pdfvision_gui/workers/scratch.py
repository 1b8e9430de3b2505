"""Private temporary folders for workers. OCR puts pictures of pages there, even of locked PDFs."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pdfvision_gui.store.files import sweep_temporary

SCRATCH_PREFIX = "pdfvision-worker-"
_ABANDONED_AFTER_SECONDS = 3600


@contextmanager
def private_folder(worker: str) -> Iterator[Path]:
    """Within the block, `tempfile` uses a folder that only this user can enter."""
    # Nobody is left to clean up when a worker and its parent are killed at once.
    sweep_temporary(SCRATCH_PREFIX, _ABANDONED_AFTER_SECONDS)
    usual = tempfile.gettempdir()
    with tempfile.TemporaryDirectory(
        prefix=f"{SCRATCH_PREFIX}{worker}-", ignore_cleanup_errors=True
    ) as folder:
        tempfile.tempdir = folder
        try:
            yield Path(folder)
        finally:
            tempfile.tempdir = usual


def remove_folders_of(worker: str) -> None:
    """Clean up after a worker that was killed."""
    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}{worker}-*"):
            shutil.rmtree(folder, ignore_errors=True)
