"""Records as the JSON rows of a casebook, and the migration of those rows from format 1."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from pdfvision_gui.core.claims.review import Recheck
from pdfvision_gui.core.claims.version_1 import entry_from_version_1
from pdfvision_gui.core.record import Record
from pdfvision_gui.store.casebook.file import FORMAT_VERSION, format_of

Body = dict[str, Any]
"""A record as JSON, with the key `REMOVED` where that applies."""

REMOVED = "removed"
TIE_OUT = "tie-out"
"""The key of the one row that holds a `TieOut`. Every other row holds an `Entry`."""
MACHINE_FIELDS = frozenset({"check", "recheck"})
"""These change in the background, outside any action."""


def body_of(record: Record) -> Body:
    # Through the standard library, which also takes a path that is not valid Unicode.
    body: Body = json.loads(json.dumps(msgspec.to_builtins(record)))
    return body


def patched(body: Body, fields: Body) -> Body:
    """None among `fields` takes that key away."""
    return {name: value for name, value in (body | fields).items() if value is not None}


def rewrite_entries(
    database: sqlite3.Connection, convert: Callable[[Body], Record], containing: str = ""
) -> None:
    """Convert the entries that hold or once held some text, and their earlier states too.

    It needs an open transaction.
    """
    rows = database.execute(
        "SELECT key, body FROM entries WHERE key != :tie_out AND (instr(body, :text) OR key IN"
        " (SELECT key FROM changes WHERE instr(old, :text) OR instr(new, :text)))",
        {"tie_out": TIE_OUT, "text": containing},
    )
    for key, text in rows.fetchall():
        body = json.loads(text)
        changes = database.execute("SELECT action, old, new FROM changes WHERE key = ?", [key])
        for action, *sides in changes.fetchall():
            old, new = (_converted_fields(body, json.loads(side), convert) for side in sides)
            database.execute(
                "UPDATE changes SET old = ?, new = ? WHERE action = ? AND key = ?",
                [json.dumps(old), json.dumps(new), action, key],
            )
        converted = json.dumps(_converted(body, convert))
        database.execute("UPDATE entries SET body = ? WHERE key = ?", [converted, key])


def _converted(body: Body, convert: Callable[[Body], Record]) -> Body:
    return patched(body_of(convert(body)), {REMOVED: body.get(REMOVED)})


def _converted_fields(body: Body, fields: Body, convert: Callable[[Body], Record]) -> Body:
    """An action keeps only the fields that it changed, so the entry lends it the others."""
    whole = _converted(patched(body, fields), convert)
    names = set(fields)
    if "finding" in names:  # Format 1's name for the check.
        names = (names - {"finding"}) | MACHINE_FIELDS
    return {name: whole.get(name) for name in sorted(names)}


def migrate(database: sqlite3.Connection) -> None:
    """Bring it to today's format, whole or not at all."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        if format_of(database) < FORMAT_VERSION:  # Another window may have been first.
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            rewrite_entries(database, _from_format_1)


def _from_format_1(body: Body) -> Record:
    entry = entry_from_version_1(body)
    return replace(entry, recheck=Recheck.RULES) if entry.check else entry
