"""What the page, the workbook, the memo and the highlights of a pack say about a claim."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from pdfvision_gui.core.claims.model import Claim, ClaimKind, Interpretation
from pdfvision_gui.core.claims.review import Entry, Outcome
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.formats.pack.manifest import Exhibit, Manifest, PackedClaim
from pdfvision_gui.formats.pack.paths import file_name
from pdfvision_gui.formats.plain import one_line, printable

NOT_REVIEWED = "Not reviewed"
WORST_FIRST = Outcome.FAILS, Outcome.OPEN, Outcome.HOLDS
LEGEND = (
    "✓ holds, ✗ does not hold, ? is open. The outcome is the reviewer's verdict where there is one,"
    " and otherwise that of the automatic check against the sources."
)


def title(manifest: Manifest) -> str:
    return manifest.title or (manifest.memo and manifest.memo.file) or "Evidence pack"


def tally(entries: Iterable[Entry]) -> list[tuple[Outcome, str, int]]:
    """How many claims have each caption, the worst first."""
    counts = Counter((entry.outcome, entry.caption) for entry in entries)
    ranked = sorted(counts, key=lambda key: (WORST_FIRST.index(key[0]), -counts[key]))
    return [(outcome, caption, counts[outcome, caption]) for outcome, caption in ranked]


def reviewed(entries: list[Entry]) -> str:
    judged = [entry for entry in entries if entry.verdict]
    reviewers = ", ".join(sorted({entry.reviewer for entry in judged if entry.reviewer}))
    return f"{len(judged):,} of {len(entries):,}" + (f", by {reviewers}" if reviewers else "")


def headline(claim: Claim) -> str:
    if claim.kind is ClaimKind.TOTAL:
        return ": ".join(filter(None, [claim.statement, claim.figure])) or "A page of totals"
    said = claim.cited or claim.statement or claim.quote or claim.figure
    return said or claim.problem or "A region"


def bookmark(packed: PackedClaim) -> str:
    entry = packed.entry
    return one_line(f"{packed.number}. {entry.caption}: {headline(entry.claim)[:80]}")


def reason(entry: Entry) -> str:
    return entry.check.reason if entry.check else entry.claim.problem or ""


def verdict_caption(entry: Entry) -> str:
    return entry.verdict.caption if entry.verdict else NOT_REVIEWED


def why(entry: Entry) -> str:
    """The ground for the outcome."""
    return entry.note or ("" if entry.verdict else reason(entry))


def details(packed: PackedClaim) -> list[tuple[str, str]]:
    """What was cited, what was decided and what the source says, each under its label."""
    entry, claim, check = packed.entry, packed.entry.claim, packed.entry.check
    cited = ("Sentence", claim.statement), ("Quote", claim.quote), ("Figure", claim.figure)
    labelled = [
        *((label, text) for label, text in cited if text and text not in headline(claim)),
        *_decisions(entry),
        ("Id", None if claim.span or claim.id == str(packed.number) else claim.id),
        ("Cited", _joined(claim.file and file_name(claim.file), cited_place(claim))),
        ("Moved from", entry.moved_from and cited_place(entry.moved_from)),
        # Under one label, so that an imported column "Verdict" cannot pass for the reviewer's.
        ("Imported with", "\n".join(f"{name}: {text}" for name, text in extras(claim).items())),
        ("Read as", _interpreted(check.memo_says if check else None)),
        ("Corrected", "The reviewer changed how it is read." if claim.correction else None),
        ("Source says", "" if calculation(entry) else source_says(entry)),
        ("Calculation", calculation(entry)),
    ]
    return [(label, text) for label, text in labelled if text]


def source_says(entry: Entry) -> str:
    """Nothing for a total, which is itself what the source says."""
    if entry.claim.kind is ClaimKind.TOTAL:
        return ""
    return _interpreted(entry.check.source_says if entry.check else None)


def calculation(entry: Entry) -> str:
    if not (entry.check and (worked := entry.check.derivation)):
        return ""
    result = source_says(entry) and entry.check.source_says and entry.check.source_says.value
    return f"{worked.formula} = {result}" if result else worked.formula


def comment(packed: PackedClaim) -> str:
    """For a margin: the outcome first, then where the evidence is and what it says."""
    entry = packed.entry
    places = dict.fromkeys(place(exhibit.hit) for exhibit in packed.exhibits)
    words = packed.exhibits[0].hit.text if packed.exhibits else ""
    lines = [
        *_decisions(entry),
        ("Source", "; ".join(places)),
        ("Source says", source_says(entry) or (words and f"“{words}”")),
        ("Calculation", calculation(entry)),
    ]
    lead = f"{entry.outcome.symbol} No. {packed.number}: {headline(entry.claim)}"
    return printable("\n".join([lead, *(f"{label}: {text}" for label, text in lines if text)]))


def cited_place(claim: Claim) -> str:
    pages = cited_pages(claim)
    return _joined(
        pages and f"{'pages' if claim.pages[1:] else 'page'} {pages}",
        claim.region and f"region {claim.region.to_argument()}",
    )


def cited_pages(claim: Claim) -> str:
    pages = claim.pages
    if pages[1:] and pages == tuple(range(pages[0], pages[-1] + 1)):
        return f"{pages[0]}-{pages[-1]}"
    return ", ".join(map(str, pages)) or claim.page_label or ""


def place(hit: Hit) -> str:
    label = f" (printed {hit.page_label})" if hit.page_label not in (None, str(hit.page)) else ""
    return _joined(file_name(hit.file), hit.attachment, f"page {hit.page}{label}")


def role(hit: Hit, entry: Entry) -> str:
    operands = entry.check.derivation.operands if entry.check and entry.check.derivation else ()
    if hit in entry.attached:
        return "Drawn by hand" if hit.origin is Origin.DRAWN else "Attached by hand"
    if hit in operands:
        return f"Operand {operands.index(hit) + 1}"
    return "The cited region" if hit.origin is Origin.CITED else "Found by the check"


def whereabouts(hit: Hit, entry: Entry) -> str:
    return f"{role(hit, entry)}: {place(hit)}, region {hit.region.to_argument()}"


def cautions(exhibit: Exhibit) -> Iterator[str]:
    """What the picture cannot show."""
    hit = exhibit.hit
    if exhibit.failure:
        yield exhibit.failure
    if hit.hidden:
        yield f"Hidden text ({hit.hidden}): a reader does not see these words."
    if hit.struck:
        yield "These words are struck out."
    if hit.confidence is not None:
        yield f"Read by OCR, with {hit.confidence:.0%} confidence."


def extras(claim: Claim) -> dict[str, str]:
    """The values in columns of the user's own."""
    return {
        name: json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict | list)
        else str(value)
        for name, value in claim.extra.items()
        if value not in (None, "")
    }


def moment(iso_time: str) -> str:
    return iso_time.replace("T", " ").replace("+00:00", " UTC")


def _decisions(entry: Entry) -> list[tuple[str, str]]:
    signed = _joined(entry.caption, entry.reviewer, moment(entry.judged_at or ""))
    return [
        ("Verdict", signed if entry.verdict else ""),
        ("Note", entry.note),
        ("Check", f"{entry.status_caption}. {reason(entry)}".strip()),
    ]


def _interpreted(said: Interpretation | None) -> str:
    if not said:
        return ""
    return ": ".join(filter(None, [_joined(said.subject, said.period), said.value]))


def _joined(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
