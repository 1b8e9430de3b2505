"""How many totals of real filings add up, and how many planted errors show.

The filings are the PDFs in the folder `filings` beside that of the benchmarks' own filing. An error
is planted by changing one digit of one part in the text of its page. The page's tables and facts
are then read anew, so that nothing is known of the right figure.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from benchmarks.harness import Bench, Row, benchmark
from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.facts.headings import HeadingTrail
from pdfvision_gui.core.facts.page_facts import PageFactReader
from pdfvision_gui.core.footing.findings import Footing, foot_table
from pdfvision_gui.core.footing.lines import TablePart
from pdfvision_gui.core.tables.reader import page_tables
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.facts import document_calendar
from pdfvision_gui.services.footing import whole_tables
from pdfvision_gui.services.tables import tables_on

_ERRORS_A_FILING = 20


@benchmark
def totals(bench: Bench) -> Iterator[Row]:
    filings = sorted((bench.filing.parent.parent / "filings").glob("*.pdf")) or [bench.filing]
    every, main, planted = Counter[Status](), Counter[Status](), Counter[str]()
    with Engine(use_cache=False) as engine:
        for path in filings:
            document, chance = engine.open(path), random.Random(path.name)
            tables = (found for found in whole_tables(document) if isinstance(found, list))
            footed = [(parts, one) for parts in tables for one in foot_table(parts)]
            every.update(one.status for _, one in footed)
            main.update(one.status for _, one in footed if one.total.statement)
            right = [pair for pair in footed if pair[1].status is Status.CONFIRMED]
            for parts, one in chance.sample(right, min(len(right), _ERRORS_A_FILING)):
                planted[_plant_error(document, parts, one, chance)] += 1
    note = f"{len(filings)} filings"
    yield _share("Totals of the main statements confirmed", main, Status.CONFIRMED, note, least=90)
    yield _share("All totals confirmed", every, Status.CONFIRMED, note)
    yield _share("All totals said to differ", every, Status.DIFFERS, note, most=1)
    rounding = planted.pop("within rounding", 0)
    note = f"{rounding} more changes were within rounding"
    yield _share("One changed digit caught", planted, "caught", note, least=90)


def _share(
    work: str,
    counts: Counter[Any],
    key: str,
    note: str,
    least: float | None = None,
    most: float | None = None,
) -> Row:
    note = f"{counts[key]:,} of {counts.total():,}; {note}"
    return Row(work, 100 * counts[key] / counts.total(), "%", most, least, note)


def _plant_error(
    document: Document, parts: Sequence[TablePart], footing: Footing, chance: random.Random
) -> str:
    part = chance.choice(footing.parts)
    changed = _with_wrong_digit(document, part, chance)
    now = next((f for _, facts in changed for f in facts if f.span == part.span), None)
    # A scale that only another page gives is not read again, so the printed numbers are compared.
    step = part.step.scaleb(-part.unit.exponent)
    if now and 2 * abs(now.printed - part.printed) < (len(footing.parts) + 1) * step:
        return "within rounding"
    own = {facts[0].cell.table: (table, facts) for table, facts in changed if facts}
    after = [
        own.get(facts[0].cell.table, (table, facts))
        if facts and table.page == part.page
        else (table, facts)
        for table, facts in parts
    ]
    return "caught" if _differing(after) - _differing(parts) else "missed"


def _with_wrong_digit(document: Document, part: Fact, chance: random.Random) -> list[TablePart]:
    """The tables of the part's page."""
    page = document.page(part.page)
    layer = page.layers[part.layer_index]
    seen = layer.live_text()
    places = [at for at in range(*part.span) if seen[at] in "0123456789"]
    at = chance.choice(places)
    # A number does not start with a nought.
    digit = chance.choice([d for d in "0123456789"[at == places[0] :] if d != seen[at]])
    wrong = replace(layer, text=layer.text[:at] + digit + layer.text[at + 1 :])
    page = page._replace(layers=tuple(wrong if other is layer else other for other in page.layers))
    tables = page_tables(page, tables_on(document, part.page - 1) if part.page > 1 else ())
    facts = PageFactReader(page, tables).facts(document_calendar(document), None, HeadingTrail())
    return [
        (table, [fact for fact in facts if fact.cell and fact.cell.table == index])
        for index, table in enumerate(tables)
    ]


def _differing(parts: Sequence[TablePart]) -> set[object]:
    wrong = (one for one in foot_table(parts) if one.status is Status.DIFFERS)
    return {(one.total.page, one.total.cell, one.across) for one in wrong}
