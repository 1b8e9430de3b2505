"""All open PDFs of a process share one engine, which ends when the last lets go of it."""

import os
import weakref

from pdfvision_gui.services.engine import Engine


class Lease:
    def __init__(self) -> None:
        self.engine = Engine()
        weakref.finalize(self, self.engine.close)


# By process id: a forked child has none of the threads that watch its parent's workers.
_leases: weakref.WeakValueDictionary[int, Lease] = weakref.WeakValueDictionary()


def lease() -> Lease:
    return _leases.get(os.getpid()) or _leases.setdefault(os.getpid(), Lease())
