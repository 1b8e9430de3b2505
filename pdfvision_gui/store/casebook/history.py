"""Entries as rows, and the actions that changed them. Each call needs an open transaction.

An action keeps only the keys of an entry that it changed, so that undoing a verdict leaves
alone the note that another window has written since. Nothing is ever deleted.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pdfvision_gui.core.claims.review import Entry, now

Body = dict[str, Any]
"""`Entry.to_json`, and `REMOVED` where that applies."""

REMOVED = "removed"
_DONE, _UNDONE = "done", "undone"
_DONE_FOR_GOOD, _UNDONE_FOR_GOOD = "kept", "dropped"

Edit = Callable[[Entry], Entry | None]
"""Gets the entry as the file holds it now, whoever wrote it. None removes it."""


class Action(NamedTuple):
    """What one press of Undo takes back."""

    label: str
    edits: Mapping[str, Edit] = {}
    added: tuple[Entry, ...] = ()
    digest: str | None = None
    """Of the file that `added` came from."""
    joins: bool = False
    """It continues a like action just before it, as more typing continues a note."""


class Step(NamedTuple):
    """An action that was undone or redone."""

    label: str
    keys: tuple[str, ...]
    refused: bool = False
    """Another window has built on it since, so it stays as it is."""


class History:
    """One sitting can undo its own actions, and those that it found on opening."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        [inherited] = database.execute("SELECT coalesce(max(id), 0) FROM actions").fetchone()
        self._mine = {"sitting": os.urandom(8).hex(), "inherited": inherited}

    def body(self, key: str) -> Body | None:
        row = self._database.execute("SELECT body FROM entries WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def write(self, key: str, body: Body) -> None:
        self._database.execute(
            "INSERT INTO entries (key, body, revision)"
            " VALUES (?, ?, (SELECT coalesce(max(revision), 0) + 1 FROM entries))"
            " ON CONFLICT (key) DO UPDATE SET body = excluded.body, revision = excluded.revision",
            [key, json.dumps(body)],
        )

    def perform(self, action: Action, reviewer: str) -> None:
        bodies = {entry.key: entry.to_json() for entry in action.added}
        pairs = {key: (new | {REMOVED: True}, new) for key, new in bodies.items()}
        for key, edit in action.edits.items():
            # Work on an entry that another window has removed brings it back.
            if old := self.body(key):
                edited = edit(Entry.from_json(old))
                new = edited.to_json() if edited else old | {REMOVED: True}
                if new != old:
                    pairs[key] = old, new
        if pairs:
            self._record(action, reviewer, pairs)

    def _record(self, done: Action, reviewer: str, pairs: dict[str, tuple[Body, Body]]) -> None:
        """Write each entry's new body, and remember its old one."""
        while dropped := self._next(_UNDONE):
            self._mark(dropped[0], _UNDONE_FOR_GOOD)
        action = self._continued(done.label, set(pairs)) if done.joins else None
        earlier = self._changes(action) if action else {}
        if not action:
            action = self._database.execute(
                "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                [done.label, reviewer, now(), self._mine["sitting"], _DONE, done.digest],
            ).lastrowid
        for key, (old, new) in pairs.items():
            self.write(key, new)
            names = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
            if names & {"claim", "pdf"}:
                names.add("finding")  # It holds only for what was checked.
            first, _ = earlier.get(key, ({}, {}))
            before = {name: old.get(name) for name in names} | first
            after = {name: new.get(name) for name in before}
            self._database.execute(
                "INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?)",
                [action, key, json.dumps(before), json.dumps(after)],
            )

    def next_label(self, *, back: bool) -> str | None:
        action = self._next(_DONE if back else _UNDONE)
        return action[1] if action else None

    def step(self, *, back: bool) -> Step | None:
        """Undo, or else redo. None if there is nothing to."""
        if not (found := self._next(_DONE if back else _UNDONE)):
            return None
        action, label = found
        changes = self._changes(action)
        bodies = {}
        for key, (old, new) in changes.items():
            expected, wanted = (new, old) if back else (old, new)
            body = self.body(key) or {}
            differs = any(body.get(n) != expected[n] for n in expected.keys() - {"finding"})
            if differs or (wanted.get(REMOVED) and self._built_on(action, key)):
                self._mark(action, _DONE_FOR_GOOD if back else _UNDONE_FOR_GOOD)
                return Step(label, (key,), refused=True)
            bodies[key] = {n: value for n, value in (body | wanted).items() if value is not None}
        for key, body in bodies.items():
            self.write(key, body)
        self._mark(action, _UNDONE if back else _DONE)
        return Step(label, tuple(changes))

    def _next(self, state: str) -> tuple[int, str] | None:
        """The latest action that is done, or the earliest that is undone."""
        row: tuple[int, str] | None = self._database.execute(
            "SELECT id, label FROM actions"
            " WHERE state = :state AND (sitting = :sitting OR id <= :inherited)"
            f" ORDER BY id {'DESC' if state == _DONE else 'ASC'} LIMIT 1",
            {**self._mine, "state": state},
        ).fetchone()
        return row

    def _continued(self, label: str, keys: set[str]) -> int | None:
        """The latest action of all, if it is this sitting's and did the same to the same."""
        row = self._database.execute(
            "SELECT id FROM actions WHERE id = (SELECT max(id) FROM actions)"
            " AND label = ? AND sitting = ? AND state = ?",
            [label, self._mine["sitting"], _DONE],
        ).fetchone()
        return row[0] if row and self._changes(row[0]).keys() == keys else None

    def _changes(self, action: int) -> dict[str, tuple[Body, Body]]:
        rows = self._database.execute(
            "SELECT key, old, new FROM changes WHERE action = ? ORDER BY rowid", [action]
        )
        return {key: (json.loads(old), json.loads(new)) for key, old, new in rows}

    def _built_on(self, action: int, key: str) -> bool:
        later = self._database.execute(
            "SELECT 1 FROM changes JOIN actions ON id = action"
            " WHERE key = ? AND action > ? AND state IN (?, ?) AND sitting != ?",
            [key, action, _DONE, _DONE_FOR_GOOD, self._mine["sitting"]],
        )
        return later.fetchone() is not None

    def _mark(self, action: int, state: str) -> None:
        self._database.execute("UPDATE actions SET state = ? WHERE id = ?", [state, action])
