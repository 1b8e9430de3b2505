"""Start a worker as a copy of this process, so that a short command loads MuPDF only once."""

import os
import sys
from collections.abc import Mapping

from pdfvision_gui.workers import child


def prepare_to_fork() -> bool:
    """Load what workers need, and tell whether copying this process is safe."""
    # A copy would share the files that MuPDF has open, and the locks that other threads hold.
    if sys.platform != "linux" or "pymupdf" in sys.modules or not _single_threaded():
        return False
    child.load_engine()
    import ctypes  # noqa: F401

    import pdfvision_gui.pdf.extract  # noqa: F401

    return _single_threaded()


def _single_threaded() -> bool:
    try:
        return len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208
    except OSError:
        return False


class Forked:
    """As much of `subprocess.Popen` as a worker's parent uses."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        assert sys.platform == "linux"
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        errors, their_errors = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.setsid()
                os.dup2(their_input, 0)
                os.dup2(their_output, 1)
                os.dup2(their_errors, 2)
                for end in (their_input, requests, replies, their_output, errors, their_errors):
                    os.close(end)
                os.environ.update(environment)
                child.serve()
            finally:
                os._exit(0)
        for end in (their_input, their_output, their_errors):
            os.close(end)
        self.stdin = os.fdopen(requests, "wb")
        self.stdout = os.fdopen(replies, "rb")
        self.stderr = os.fdopen(errors, "rb")

    def wait(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
