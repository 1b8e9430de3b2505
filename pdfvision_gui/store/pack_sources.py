"""Where the sources of this user's packs were. A pack names them only by file name and hash."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from pathlib import Path

import msgspec
import platformdirs

from pdfvision_gui.core.errors import WriteFailed
from pdfvision_gui.store.files import write_atomically

_MOST_REMEMBERED = 2_000
_log = logging.getLogger(__name__)


def remembered_paths() -> dict[str, str]:
    """By SHA-256. A file may have moved or changed since."""
    try:
        return msgspec.json.decode(_list_path().read_bytes(), type=dict[str, str])
    except (OSError, ValueError):
        return {}


def remember_paths(paths: Mapping[str, str]) -> None:
    """A convenience: if it fails, the user can still name the folder of the sources."""
    earlier = [pair for pair in remembered_paths().items() if pair[0] not in paths]
    latest = dict([*earlier, *paths.items()][-_MOST_REMEMBERED:])
    try:
        _list_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(_list_path(), msgspec.json.encode(latest))
    except (OSError, UnicodeError, WriteFailed) as error:
        _log.warning("The places of a pack's sources were not noted: %s", type(error).__name__)


def _list_path() -> Path:
    state = platformdirs.user_state_path("pdfvision-gui", appauthor=False)
    return state / "packs" / "sources.json"
