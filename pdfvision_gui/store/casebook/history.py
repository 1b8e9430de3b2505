"""The rows of a casebook, and the actions that changed them. Calls need `transaction`.

An action keeps only the fields of a row that it changed, so that undoing a verdict leaves
alone the note that another window has written since. Nothing is ever deleted.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from pdfvision_gui.core.claims.review import Entry, TieOut, now
from pdfvision_gui.store.casebook.rows import (
    MACHINE_FIELDS,
    REMOVED,
    TIE_OUT,
    Body,
    body_of,
    patched,
)
from pdfvision_gui.store.casebook.secret_filter import SecretFilter

_DONE, _UNDONE = "done", "undone"
_DONE_FOR_GOOD, _UNDONE_FOR_GOOD = "kept", "dropped"

Edit = Callable[[Entry], Entry | None]
"""Gets the entry as the file holds it now, whoever wrote it. None removes it."""
_Changes = dict[str, tuple[Body, Body]]
"""The old and the new state of each row, by its key."""


class Action(NamedTuple):
    """What one press of Undo takes back."""

    label: str
    edits: Mapping[str, Edit] = {}
    added: tuple[Entry, ...] = ()
    tie_out: TieOut | None = None
    """Takes the place of the one that the casebook holds."""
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


class _OwnAction(NamedTuple):
    """An action of this sitting, remembered in case the file is replaced by one without it."""

    action: Action
    reviewer: str
    changes: _Changes
    is_done: bool = True


class History:
    """One sitting can undo its own actions, and those that it found on opening."""

    def __init__(self, database: sqlite3.Connection, secrets: SecretFilter) -> None:
        self.database, self._secrets = database, secrets
        [self._inherited] = database.execute("SELECT coalesce(max(id), 0) FROM actions").fetchone()
        self._sitting = os.urandom(8).hex()
        self._own: dict[int, _OwnAction] = {}
        self._written: dict[str, Body] = {}

    @contextmanager
    def transaction(self, kind: str) -> Iterator[None]:
        """If it fails, the actions in it are not remembered as done either."""
        own = dict(self._own)
        try:
            with self.database:
                self.database.execute(f"BEGIN {kind}")
                yield
        except BaseException:
            self._own = own
            raise

    def encode(self, entry: Entry) -> Body:
        return body_of(self._secrets.conceal(entry))

    def decode(self, body: Body) -> Entry:
        return self._secrets.reveal(msgspec.convert(body, Entry))

    def body(self, key: str) -> Body | None:
        row = self.database.execute("SELECT body FROM entries WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def write(self, key: str, body: Body) -> None:
        self.database.execute(
            "INSERT INTO entries (key, body, revision)"
            " VALUES (?, ?, (SELECT coalesce(max(revision), 0) + 1 FROM entries))"
            " ON CONFLICT (key) DO UPDATE SET body = excluded.body, revision = excluded.revision",
            [key, json.dumps(body)],
        )

    def perform(self, action: Action, reviewer: str) -> None:
        bodies = {entry.key: self.encode(entry) for entry in action.added}
        pairs = {key: (new | {REMOVED: True}, new) for key, new in bodies.items()}
        for key, edit in action.edits.items():
            # Work on an entry that another window has removed brings it back.
            if old := self.body(key):
                edited = edit(self.decode(old))
                pairs[key] = old, self.encode(edited) if edited else old | {REMOVED: True}
        if action.tie_out:
            new = body_of(action.tie_out)
            pairs[TIE_OUT] = self.body(TIE_OUT) or new | {REMOVED: True}, new
        self._record(action, reviewer, pairs)

    def restore_lost(self) -> bool:
        """Do again what this sitting did and the file lacks. Returns whether it lacked anything."""
        lost = [
            number
            for number, own in self._own.items()
            if own.is_done and not self._holds(number, own.changes)
        ]
        # All are taken out first, as the actions that replace them may get the same numbers.
        for own in [self._own.pop(number) for number in lost]:
            pairs = {}
            for key, (old, new) in own.changes.items():
                theirs = self.body(key) or patched(self._written[key], old)
                pairs[key] = theirs, _merged(theirs, old, new)
            self._record(own.action._replace(joins=False), own.reviewer, pairs)
        return bool(lost)

    def _holds(self, action: int, changes: _Changes) -> bool:
        query = "SELECT 1 FROM actions WHERE id = ? AND sitting = ?"
        found = self.database.execute(query, [action, self._sitting]).fetchone()
        return bool(found) and self._changes(action) == changes

    def _record(self, done: Action, reviewer: str, pairs: _Changes) -> None:
        """Write each row's new body, and remember its old one."""
        if not (pairs := {key: (old, new) for key, (old, new) in pairs.items() if old != new}):
            return
        while dropped := self._next(_UNDONE):
            self._mark(dropped[0], _UNDONE_FOR_GOOD)
        action = self._continued(done.label, set(pairs)) if done.joins else None
        changes = self._changes(action) if action else {}
        if not action:
            action = self.database.execute(
                "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                [done.label, reviewer, now(), self._sitting, _DONE, done.digest],
            ).lastrowid
            assert action
        for key, (old, new) in pairs.items():
            self.write(key, new)
            self._written[key] = new
            names = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
            if names & {"claim", "pdf", *MACHINE_FIELDS}:
                names |= MACHINE_FIELDS  # A check holds only for what was checked.
            first, _ = changes.get(key, ({}, {}))
            before = {name: old.get(name) for name in names} | first
            changes[key] = before, {name: new.get(name) for name in before}
            self.database.execute(
                "INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?)",
                [action, key, *map(json.dumps, changes[key])],
            )
        self._own[action] = _OwnAction(Action(done.label, digest=done.digest), reviewer, changes)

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
            differs = any(body.get(n) != expected[n] for n in expected.keys() - MACHINE_FIELDS)
            if differs or (wanted.get(REMOVED) and self._built_on(action, key)):
                self._mark(action, _DONE_FOR_GOOD if back else _UNDONE_FOR_GOOD)
                return Step(label, (key,), refused=True)
            bodies[key] = patched(body, wanted)
        for key, body in bodies.items():
            self.write(key, body)
        self._mark(action, _UNDONE if back else _DONE)
        if action in self._own:
            self._own[action] = self._own[action]._replace(is_done=not back)
        return Step(label, tuple(changes))

    def _next(self, state: str) -> tuple[int, str] | None:
        """The latest action that is done, or the earliest that is undone."""
        row: tuple[int, str] | None = self.database.execute(
            "SELECT id, label FROM actions WHERE state = ? AND (sitting = ? OR id <= ?)"
            f" ORDER BY id {'DESC' if state == _DONE else 'ASC'} LIMIT 1",
            [state, self._sitting, self._inherited],
        ).fetchone()
        return row

    def _continued(self, label: str, keys: set[str]) -> int | None:
        """The latest action of all, if it is this sitting's and did the same to the same."""
        row = self.database.execute(
            "SELECT id FROM actions WHERE id = (SELECT max(id) FROM actions)"
            " AND label = ? AND sitting = ? AND state = ?",
            [label, self._sitting, _DONE],
        ).fetchone()
        return row[0] if row and self._changes(row[0]).keys() == keys else None

    def _changes(self, action: int) -> _Changes:
        rows = self.database.execute(
            "SELECT key, old, new FROM changes WHERE action = ? ORDER BY rowid", [action]
        )
        return {key: (json.loads(old), json.loads(new)) for key, old, new in rows}

    def _built_on(self, action: int, key: str) -> bool:
        later = self.database.execute(
            "SELECT 1 FROM changes JOIN actions ON id = action"
            " WHERE key = ? AND action > ? AND state IN (?, ?) AND sitting != ?",
            [key, action, _DONE, _DONE_FOR_GOOD, self._sitting],
        )
        return later.fetchone() is not None

    def _mark(self, action: int, state: str) -> None:
        self.database.execute("UPDATE actions SET state = ? WHERE id = ?", [state, action])


def _merged(theirs: Body, old: Body, new: Body) -> Body:
    """Our change wins. A verdict or a note that another copy has in its place goes in the note."""
    merged, lines = patched(theirs, new), []
    if "note" in new:
        known = {line for side in (old, new) for line in (side["note"] or "").splitlines()}
        ours = new["note"] or ""
        # A note that was cut short in the middle of typing is the start of ours.
        lines += [
            line
            for line in theirs.get("note", "").splitlines()
            if line not in known and line not in ours
        ]
    if "verdict" in new and theirs.get("verdict") not in (None, old["verdict"], new["verdict"]):
        lines.append(msgspec.convert(theirs, Entry).past_verdict("two copies were merged"))
    return patched(merged, {"note": "\n".join([*lines, merged.get("note", "")]).strip() or None})
