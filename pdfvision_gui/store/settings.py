"""The viewer's preferences and memory, in one JSON file."""

from __future__ import annotations

import contextlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from pdfvision_gui.core.errors import WriteFailed
from pdfvision_gui.core.limits import MAX_RENDER_SCALE
from pdfvision_gui.store.files import write_atomically

FORMAT_VERSION = 1

_MOST_RECENT = 12
_MOST_QUERIES = 50
_MOST_POSITIONS = 200


def settings_path() -> Path:
    return platformdirs.user_config_path("pdfvision-gui", appauthor=False) / "settings.json"


def _stored() -> dict[str, Any]:
    try:
        stored = json.loads(settings_path().read_bytes())
    except (OSError, ValueError):
        return {}
    return stored if isinstance(stored, dict) else {}


@dataclass
class Settings:
    theme: str = "system"
    export_scale: float = 2.0
    export_folder: str = ""
    proofs: bool = False
    ocr_language: str = "eng"
    reviewer: str = ""
    recent_files: list[str] = field(default_factory=list)
    recent_queries: list[str] = field(default_factory=list)
    positions: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Where each file was left, by path."""
    layout: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls) -> Settings:
        """A value that is missing or of the wrong kind keeps its default."""
        stored = _stored()
        usable = {
            name: stored[name]
            for name, default in asdict(cls()).items()
            if type(stored.get(name)) is type(default)
        }
        for name in usable.keys() & {"recent_files", "recent_queries"}:
            usable[name] = [entry for entry in usable[name] if isinstance(entry, str)]
        if not 0 < usable.get("export_scale", 1) <= MAX_RENDER_SCALE:
            del usable["export_scale"]
        return cls(**usable)

    def save(self) -> None:
        """Keys that a later release wrote stay. A read-only home is no reason to complain."""
        values = {"version": FORMAT_VERSION, **_stored(), **asdict(self)}
        with contextlib.suppress(WriteFailed, OSError):
            folder = settings_path().parent
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(0o700)  # It names the user's files and searches.
            write_atomically(settings_path(), json.dumps(values, indent=1).encode())
            settings_path().chmod(0o600)

    def note_file(self, path: str) -> None:
        self.recent_files = list(dict.fromkeys([path, *self.recent_files]))[:_MOST_RECENT]

    def note_query(self, text: str) -> None:
        self.recent_queries = list(dict.fromkeys([text, *self.recent_queries]))[:_MOST_QUERIES]

    def note_position(self, path: str, position: dict[str, Any]) -> None:
        self.positions.pop(path, None)
        self.positions = dict([*self.positions.items(), (path, position)][-_MOST_POSITIONS:])
