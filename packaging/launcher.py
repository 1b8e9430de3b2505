"""Where both programs of the standalone app start, and its worker processes too."""

import os
import sys
from pathlib import Path

from pdfvision_gui.workers.process import WORKER_FLAG


def leave_other_programs_their_own_libraries() -> None:
    """A browser or file manager that we start must not load the app's copies of libraries."""
    if sys.platform != "linux":
        return
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    # Workers do need them, so each sets the path up again as a first start would.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def launch() -> int:
    if sys.argv[1:] == [WORKER_FLAG]:
        from pdfvision_gui.workers.child import serve

        serve()
        return 0
    leave_other_programs_their_own_libraries()
    bundle = Path(vars(sys)["_MEIPASS"])
    os.environ.setdefault("TESSDATA_PREFIX", str(bundle / "tesseract" / "tessdata"))
    if Path(sys.executable).stem.lower() == "pdfvision":
        from pdfvision_gui.cli.main import main as command

        return command()
    from pdfvision_gui.ui.app import main as viewer

    return viewer()


if __name__ == "__main__":
    sys.exit(launch())
