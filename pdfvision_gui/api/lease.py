"""All open PDFs of a process share one engine, which ends when the last lets go of it."""

import os
import weakref

from pdfvision_gui.services.documents.engine import Engine


class Lease:
    def __init__(self) -> None:
        self.engine = Engine()
        self.process = os.getpid()
        weakref.finalize(self, _close, self.engine, self.process)


def _close(engine: Engine, process: int) -> None:
    if os.getpid() == process:  # A forked child must not end its parent's workers.
        engine.close()


# By process id: a forked child has none of the threads that watch its parent's workers.
_leases: weakref.WeakValueDictionary[int, Lease] = weakref.WeakValueDictionary()


def lease() -> Lease:
    return _leases.get(os.getpid()) or _leases.setdefault(os.getpid(), Lease())
