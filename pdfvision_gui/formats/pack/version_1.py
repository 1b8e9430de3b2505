"""Read the manifest of a pack of version 1."""

from __future__ import annotations

from msgspec import to_builtins

from pdfvision_gui.core.claims.version_1 import Json, entry_from_version_1


def upgraded(stored: Json) -> Json:
    """The keys of today's manifest. Raises `KeyError`, `TypeError` or `ValueError` on damage."""
    pictures = {
        picture["path"]: {**picture, "strips": list(map(_strip, picture["strips"]))}
        for source in stored["sources"]
        for picture in source["pictures"]
    }
    claims = [_claim(number, claim, pictures) for number, claim in enumerate(stored["claims"], 1)]
    return {**stored, "claims": claims}


def _claim(number: int, stored: Json, pictures: Json) -> Json:
    entry = entry_from_version_1(stored)
    # Version 1 showed what the check found before what a person attached.
    hits = *(entry.check.evidence if entry.check else ()), *entry.attached
    exhibits = [
        {
            "hit": to_builtins(hit),
            "failure": paths.get("failure"),
            **{kind: pictures[paths[kind]] for kind in ("crop", "proof") if kind in paths},
        }
        for hit, paths in zip(hits, stored["exhibits"], strict=True)
    ]
    return {"number": number, "entry": to_builtins(entry), "exhibits": exhibits}


def _strip(stored: Json) -> tuple[object, ...]:
    return stored["page"], stored["edges"], stored.get("turn", 0), stored.get("marks", ())
