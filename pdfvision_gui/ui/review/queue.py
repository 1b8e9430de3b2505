"""The claims in the order in which they are walked, and the one that is selected."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.claims.review import Entry, Outcome, Verdict
from pdfvision_gui.ui.review.checks import BackgroundChecks
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.rows import (
    FILTERS,
    UNCHECKED_RANK,
    ClaimRow,
    Obstacle,
    RowState,
    words_of,
)


class ReviewQueue(QObject):
    """Problems come first, or else the claims stand in the order of their memo.

    Signals: `chosen()` when `key` names another entry; `rows_changed(keys)`; `changed()` after
    that or any change to `listed`; `doubted(key)` when a check finds fault with an entry that was
    judged supported before it ended.
    """

    chosen = Signal()
    rows_changed = Signal(object)
    changed = Signal()
    doubted = Signal(str)

    def __init__(self, model: CasebookModel, checks: BackgroundChecks) -> None:
        super().__init__(model)
        self._model, self._checks = model, checks
        self.rows: dict[str, ClaimRow] = {}
        self.states: Counter[RowState] = Counter()
        """Kept in step with `rows`, which are too many to count after each change."""
        self.listed: list[str] = []
        self.key: str | None = None
        self.follows_memo = False
        self._ranks: dict[str, float] = {}
        self._filter, self._words = FILTERS["All"], list[str]()
        self._late: set[str] = set()
        """Problems that came to light during the review, and have not been selected yet."""
        checks.changed.connect(self._update)

    @property
    def row(self) -> ClaimRow | None:
        return self.rows.get(self.key or "")

    @property
    def entry(self) -> Entry | None:
        return self._model.entries.get(self.key or "")

    def count(self, test: Callable[[RowState], object]) -> int:
        return sum(count for state, count in self.states.items() if test(state))

    def follow_memo(self, wanted: bool) -> None:
        self.follows_memo = wanted
        self._relist(self.key)

    def narrow(self, name: str, text: str) -> None:
        self._filter, self._words = FILTERS[name], text.casefold().split()
        passing = self._passing(pinned=None)
        self._relist(self.key if self.key in passing else next(iter(passing), None))

    def select(self, key: str | None) -> None:
        """The entry is listed while it is selected, whatever the filter says."""
        if self._is_narrowed:
            self._relist(key)
        elif self._set_key(key):
            self.chosen.emit()

    def step(self, by: int) -> None:
        if self.key and 0 <= (at := self.listed.index(self.key) + by) < len(self.listed):
            self.select(self.listed[at])

    def next_problem(self, taken: Collection[str] = (), *, back: bool = False) -> str | None:
        """The next entry that waits for a person, going round. Figures go before mere sentences."""
        sentence = None
        for key in self._onward(taken, back):
            if (row := self.rows[key]).is_waiting:
                if not row.is_statement:
                    return key
                sentence = sentence or key
        return sentence

    def next_unjudged(self, taken: Collection[str] = ()) -> str | None:
        """Going round, but late problems first."""
        passed = self.listed[: self.listed.index(self.key)] if self.key else []
        late = (key for key in passed if key in self._late and key not in taken)
        onward = chain(late, self._onward(taken, back=False))
        return next((key for key in onward if not self.rows[key].entry.verdict), None)

    @property
    def _is_narrowed(self) -> bool:
        return self._filter is not FILTERS["All"] or bool(self._words)

    def _set_key(self, key: str | None) -> bool:
        """Returns whether it is another."""
        before, self.key = self.key, key if key in self.rows else None
        self._late.discard(self.key or "")
        return self.key != before

    def _relist(self, key: str | None) -> None:
        is_other = self._set_key(key)
        self.listed = self._passing(self.key)
        self.changed.emit()
        if is_other:
            self.chosen.emit()

    def _onward(self, taken: Collection[str], back: bool) -> Iterator[str]:
        listed = self.listed[::-1] if back else self.listed
        at = listed.index(self.key) + 1 if self.key else 0
        return (key for key in (*listed[at:], *listed[:at]) if key not in taken)

    def _update(self, keys: list[str]) -> None:
        before = self._orders_of(keys)
        for key in keys:
            if old := self.rows.get(key):
                self.states[old.state] -= 1
            if entry := self._model.entries.get(key):
                self._put(self._checks.row(entry))
            elif self.rows.pop(key, None):
                del self._ranks[key]
        self.rows_changed.emit(keys)
        if not self._is_narrowed and self._orders_of(keys) == before:
            self.changed.emit()
        elif self.key and self.key not in self.rows:
            at = self.listed.index(self.key)
            nearest = (*self.listed[at:], *self.listed[:at][::-1])
            self._relist(next((other for other in nearest if other in self.rows), None))
        else:
            self._relist(self.key)

    def _put(self, row: ClaimRow) -> None:
        key, rank = row.entry.key, row.rank
        before, self.rows[key] = self.rows.get(key), row
        self.states[row.state] += 1
        # While it is checked anew, it keeps its place.
        kept = self._ranks.get(key, UNCHECKED_RANK)
        self._ranks[key] = kept if rank is None else rank
        is_news = before and before.obstacle is Obstacle.CHECKING and not row.obstacle
        if is_news and before and self.key not in (None, key):
            found = row.entry.found
            if found is not Outcome.HOLDS:
                self._late.add(key)
            was_hasty = kept == UNCHECKED_RANK and row.entry.verdict is Verdict.SUPPORTED
            if was_hasty and found is Outcome.FAILS:
                self.doubted.emit(key)

    def _passing(self, pinned: str | None) -> list[str]:
        rows = self.rows
        keys = list(rows)
        if self._is_narrowed:
            keys = [key for key in keys if self._filter(rows[key])]
        for word in self._words:
            keys = [key for key in keys if word in words_of(rows[key].entry)]
        if pinned and pinned not in keys:
            keys.append(pinned)
        return sorted(keys, key=self._order)

    def _orders_of(self, keys: list[str]) -> list[tuple[float, ...] | None]:
        return [self._order(key) if key in self.rows else None for key in keys]

    def _order(self, key: str) -> tuple[float, ...]:
        span, position = self.rows[key].entry.claim.span, self._model.positions.get(key, 0)
        if self.follows_memo:
            return (0, *span) if span else (1, position)
        return self._ranks[key], span.start if span else position
