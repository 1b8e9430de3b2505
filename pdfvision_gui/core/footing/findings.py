"""For each cell of a total: whether it adds up, and one sentence that says so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.footing.lines import Quantity, TablePart, columns_of, rows_of
from pdfvision_gui.core.footing.structure import Total, find_totals
from pdfvision_gui.core.footing.sums import Addition, add, main_terms
from pdfvision_gui.core.wording import counted

_AVERAGE = re.compile(
    r"(?i)\b(?:average|avg|mean|median|weighted|rate|price|yield|life|term|per|high|low|max\w*"
    r"|min(?:imum)?|days|years|ratio|margin)\b"
)
_EXACT_TOTALS = 8
"""So many that add up exactly, and none that does not, show that a table is not merely rounded."""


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
    for _, facts in parts:
        for columns in columns_of(facts):
            found += _footings(find_totals(columns, across=True), across=True)
    return sorted(found, key=lambda one: (one.total.page, one.total.cell, one.across))


def _footings(totals: Sequence[Total], *, across: bool) -> Iterator[Footing]:
    additions = {
        total.line: {key: add(total.formula, key, term) for key, term in total.line.terms.items()}
        for total in totals
    }
    gaps = [
        addition.gap
        for total in totals
        for key in main_terms(total.line)
        if total.sure and len((addition := additions[total.line][key]).terms) > 2 and addition.holds
    ]
    exact = len(gaps) > _EXACT_TOTALS and sum(map(bool, gaps)) <= 1
    for total in totals:
        # A header such as "Total number of shares bought" promises no sum across.
        if across and not (total.sure or total.line.is_bare_total):
            continue
        main = main_terms(total.line)
        own = [additions[total.line][key] for key in main]
        for key, addition in additions[total.line].items():
            judged = (
                _judged(total, addition, own, exact)
                if key in main
                else _judged_beside(total, addition)
            )
            if judged and (addition.terms or addition.total.value):
                yield _footing(total, addition, judged, across)


def _judged(total: Total, addition: Addition, own: Sequence[Addition], exact: bool) -> Status:
    """`own` are the additions of all of the total's main cells."""
    if total.left_out:
        return Status.NEEDS_REVIEW
    if not total.sure:
        return Status.DIFFERS if _is_plainly_wrong(total, addition, own) else Status.NEEDS_REVIEW
    if addition.holds:
        slipped = exact and abs(addition.gap) > addition.total.step
        return Status.DIFFERS if slipped else Status.CONFIRMED
    if not addition.terms or _is_average(addition):
        return Status.NEEDS_REVIEW
    return Status.DIFFERS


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
    if addition.holds or len(addition.terms) < 2 or addition.total.quantity is Quantity.RATE:
        return False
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
    fact = addition.total.fact
    value = sum((sign * term.fact.value for sign, term in addition.terms), Decimal(0))
    formula = ""
    for sign, term in addition.terms:
        operator = "+" if sign * term.value > 0 else "−"
        number = _number(abs(term.fact.value), fact)
        formula += f" {operator} {number}" if formula else f"{operator.strip('+')}{number}"
    reason = _reason(total, addition, status, value, "column" if across else "row")
    parts = tuple(term.fact for _, term in addition.terms)
    return Footing(fact, across, status, reason, parts, formula, value)


def _reason(total: Total, addition: Addition, status: Status, value: Decimal, line: str) -> str:
    fact, count = addition.total.fact, len(addition.terms)
    printed, added = _number(fact.value, fact), _number(value, fact)
    gap = _number(abs(fact.value - value), fact)
    parts = f"The {counted(count, line)} {'adds' if count == 1 else 'add'} up to {added}"
    if total.left_out:
        names = ", ".join(f"“{other.label}”" for other in total.left_out[:3])
        return f"{parts}, but only without {names}."
    if status is Status.CONFIRMED:
        return (
            f"{parts}, {gap} from the printed {printed} by rounding."
            if addition.gap
            else f"{parts}."
        )
    if status is Status.DIFFERS:
        more = "more" if fact.value > value else "less"
        return f"{parts}, but the printed total is {printed}, which is {gap} {more}."
    if count < 2:
        return f"The {line}s that {printed} is the total of were not found in this table."
    if total.sure:
        return f"{parts}, not {printed}, which may be an average and not a sum."
    return f"It is unclear which {line}s {printed} sums: {parts[0].lower()}{parts[1:]}."


def _number(value: Decimal, total: Fact) -> str:
    """In the scale in which the total is printed."""
    scaled = value.scaleb(-total.unit.exponent)
    decimals = max(-total.step.scaleb(-total.unit.exponent).adjusted(), 0)
    decimals = max(decimals, -int(scaled.normalize().as_tuple().exponent))
    return f"{scaled:,.{decimals}f}".replace("-", "−")
