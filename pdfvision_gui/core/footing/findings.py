"""For each cell of a total: whether it adds up, and one sentence that says so."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.footing.lines import (
    Quantity,
    TableLine,
    TablePart,
    Term,
    columns_of,
    rows_of,
)
from pdfvision_gui.core.footing.structure import Total, find_totals
from pdfvision_gui.core.footing.sums import Addition, add, main_terms
from pdfvision_gui.core.wording import counted

_AVERAGE = re.compile(
    r"(?i)\b(?:average|avg|mean|median|weighted|rate|price|yield|life|term|per|high|low|max\w*"
    r"|min(?:imum)?|days|years|ratio|margin)\b"
)


class Footing(NamedTuple):
    """One printed total, added up again."""

    total: Fact
    across: bool
    status: Status
    reason: str
    parts: tuple[Fact, ...]
    formula: str
    value: Decimal
    """What the parts come to, in the scale of `total.value`."""


def foot_table(parts: Sequence[TablePart]) -> list[Footing]:
    """`parts` are one table, as it runs over several pages. Its totals come in reading order."""
    found = list(_footings(find_totals(rows_of(parts)), across=False))
    for table, facts in parts:
        best: dict[TableLine, Total] = {}
        for columns in columns_of(table, facts):
            for total in find_totals(columns, across=True):
                best[total.line] = max(best.get(total.line, total), total, key=_soundness)
        found += _footings(list(best.values()), across=True)
    return sorted(found, key=lambda one: (one.total.page, one.total.cell, one.across))


def _soundness(total: Total) -> tuple[bool, int]:
    additions = (add(total.formula, *item) for item in main_terms(total.line).items())
    return total.sure, sum(addition.holds for addition in additions)


def _footings(totals: Sequence[Total], *, across: bool) -> Iterator[Footing]:
    additions = {
        total.line: {key: add(total.formula, key, term) for key, term in total.line.terms.items()}
        for total in totals
    }
    for total in totals:
        # A header such as "Total number of shares bought" promises no sum across.
        if across and not (total.sure or total.line.is_bare_total):
            continue
        main = main_terms(total.line)
        own = {key: additions[total.line][key] for key in main}
        for key, addition in additions[total.line].items():
            judged = _judged(total, key, own) if key in main else _judged_beside(total, addition)
            if judged and (
                addition.terms or (addition.total.value and not (across and total.sure))
            ):
                yield _footing(total, addition, judged, across)


def _judged(total: Total, key: Hashable, own: dict[Hashable, Addition]) -> Status | None:
    """`own` are the additions of all of the total's main cells. None for a cell that is no sum."""
    addition = own[key]
    unread = any(_may_hide_part(part.line, total.line, key) for part in total.formula)
    if total.left_out:
        return Status.NEEDS_REVIEW
    if not total.sure:
        wrong = not unread and _is_plainly_wrong(total, addition, list(own.values()))
        return Status.DIFFERS if wrong else Status.NEEDS_REVIEW
    if addition.holds:
        return Status.CONFIRMED
    fact = addition.total.fact
    if _AVERAGE.search(fact.column) and _is_average(addition):
        return None
    # Growth rates and margins seem to add up now and then. Only shares of a total have to.
    if addition.total.quantity is Quantity.RATE and (fact.change or not total.line.called_total):
        return Status.NEEDS_REVIEW if total.line.called_total else None
    if unread or not addition.terms or _is_average(addition):
        return Status.NEEDS_REVIEW if total.line.called_total else None
    # Beside a balance that rolls forward, a column of market values has no movements.
    if len(addition.terms) == 1 and not (addition.weight > 1 or total.line.called_total):
        return None
    # An amount that is in the total column alone, such as funds at net asset value.
    unallocated = (abs(other.total.value) for other in own.values() if not other.terms)
    failing = sum(bool(other.terms) and not other.holds for other in own.values())
    if abs(addition.gap) in unallocated or (failing > 2 and not addition.is_one_slip):
        return Status.NEEDS_REVIEW
    return Status.DIFFERS


def _may_hide_part(line: TableLine, total: TableLine, key: Hashable) -> bool:
    """Where its figure should be, it has words; or nothing, and something odd in another place."""
    if key in line.unread or key in line.terms:
        return key in line.unread
    astray = line.terms.keys() - total.terms.keys() - total.unread
    return bool(line.unread or any(line.terms[k].quantity is Quantity.AMOUNT for k in astray))


def _judged_beside(total: Total, addition: Addition) -> Status | None:
    """A rate beside a total is a total itself only if it adds up, or says 100%."""
    if not total.sure or total.left_out or len(addition.terms) < 2:
        return None
    fact = addition.total.fact
    if addition.total.quantity is Quantity.RATE and fact.value != 100:
        return Status.CONFIRMED if addition.holds and not fact.change else None
    if addition.holds:
        return Status.CONFIRMED
    shares_of_it = addition.total.quantity is Quantity.RATE and not fact.change
    complete = len(addition.terms) == len(total.formula)
    close = 2 * abs(addition.gap) < abs(addition.total.value)
    return (
        Status.DIFFERS
        if shares_of_it and complete and close and not _is_average(addition)
        else None
    )


def _is_plainly_wrong(total: Total, addition: Addition, own: Sequence[Addition]) -> bool:
    """No column bears the formula out, but the layout leaves no doubt about what it sums."""
    lines = [part.line for part in total.formula]
    level = all(
        o.sections == lines[0].sections and abs(o.indent - lines[0].indent) < 0.3 for o in lines
    )
    if not (total.line.is_bare_total and level) or any(line.called_total for line in lines):
        return False
    if addition.holds or not addition.terms or addition.total.quantity is Quantity.RATE:
        return False
    if len(addition.terms) == 1:
        return addition.is_one_slip and addition.weight > 1
    return not any(map(_is_average, own)) and all(
        one.is_one_slip or 3 * abs(one.gap) <= abs(one.total.value) for one in own
    )


def _is_average(addition: Addition) -> bool:
    """It lies among its parts, where a sum would exceed them all."""
    values = [term.value for _, term in addition.terms]
    among = len(values) > 1 and min(values) <= addition.total.value <= max(values)
    fact = addition.total.fact
    said = _AVERAGE.search(f"{fact.label} {fact.column}")
    return among and bool(said or (min(values) > 0 and not addition.is_one_slip))


def _footing(total: Total, addition: Addition, status: Status, across: bool) -> Footing:
    printed = addition.total
    number = sum((sign * term.number for sign, term in addition.terms), Decimal(0))
    formula = ""
    for sign, term in addition.terms:
        operator = "+" if sign * term.value > 0 else "−"
        shown = _shown(abs(term.number), printed)
        formula += f" {operator} {shown}" if formula else f"{operator.strip('+')}{shown}"
    reason = _reason(total, addition, status, number, "column" if across else "row")
    parts = tuple(term.fact for _, term in addition.terms)
    return Footing(printed.fact, across, status, reason, parts, formula, number * printed.scale)


def _reason(total: Total, addition: Addition, status: Status, number: Decimal, line: str) -> str:
    term, count = addition.total, len(addition.terms)
    printed, added = _shown(term.number, term), _shown(number, term)
    gap = _shown(abs(term.number - number), term)
    parts = f"{counted(count, line)} {'comes' if count == 1 else 'add up'} to {added}"
    if total.left_out:
        names = ", ".join(f"“{other.label}”" for other in total.left_out[:3])
        return f"Its {parts}, but only without {names}."
    if status is Status.CONFIRMED:
        rounding = f", which is {gap} from the printed {printed} and within their rounding"
        return f"Its {parts}{rounding if addition.gap else ''}."
    if status is Status.DIFFERS:
        more = "more" if term.number > number else "less"
        return f"Its {parts}, but the printed total is {printed}, which is {gap} {more}."
    if not count:
        return f"The {line}s that {printed} is the total of were not found in this table."
    if total.sure:
        return f"Its {parts} and not to {printed}, which may be no sum or have other parts."
    return f"It is unclear which {line}s {printed} sums: the nearest {parts}."


def _shown(number: Decimal, total: Term) -> str:
    """With at least the decimals of the total."""
    decimals = max(-(total.fact.step / total.scale).adjusted(), 0)
    decimals = max(decimals, -int(number.normalize().as_tuple().exponent))
    return f"{number:,.{decimals}f}".replace("-", "−")
