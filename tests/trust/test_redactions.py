"""Words that no reader can see appear in no result, unless the user's own query held them."""

import msgspec
import pytest

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries
from tests.scans import picture_of, saved, scanned, typeset

LINES = [
    "The fee was paid to Marrowby Holdings in May, and",
    "the clerk named Oswin gave evidence.",
]


def blacked_out(*, remove=False):
    page = typeset(LINES)
    for word in ("Marrowby", "Oswin"):
        [box] = page.search_for(word)
        if remove:
            page.add_redact_annot((box.x0 + 1, box.y0 + 2, box.x1 - 1, box.y1 - 2), fill=(0, 0, 0))
        else:
            page.draw_rect(box, fill=0)
    page.apply_redactions()
    return page


def leaks(record):
    text = msgspec.json.encode(record).decode().lower()
    return [word for word in ("marrow", "oswin") if word in text]


@pytest.fixture
def redacted(tmp_path):
    return saved(blacked_out(), tmp_path)


@pytest.mark.parametrize(
    "quote",
    [
        "paid to [REDACTED] Holdings",
        "paid to Harbour Holdings in May",
        "The fee was paid to Holdings",
        "named ... gave evidence",
        "Holdings in May",
    ],
)
def test_a_check_names_no_covered_word(checked, redacted, quote):
    check = checked(redacted, quote, 1, region=Box(0, 0, 400, 200))

    assert check.hits
    assert leaks(check) == []


@pytest.mark.parametrize("gap", ["...", "[REDACTED]", "████"])
def test_a_quote_across_a_redaction_is_left_to_a_person(checked, redacted, gap):
    check = checked(redacted, f"the clerk named {gap} gave evidence", 1)

    assert check.status is Status.NEEDS_REVIEW
    assert "blacked out" in check.reason
    assert check.hits[0].text == "the clerk named [hidden] gave evidence"


def test_a_quote_that_holds_a_covered_word_gets_that_word_alone(checked, redacted):
    check = checked(redacted, "to Marrowby Holdings in May, and the clerk named ... gave", 1)

    assert (check.status, leaks(check)) == (Status.HIDDEN, ["marrow"])


@pytest.mark.parametrize(
    ("query", "mode", "text"),
    [
        ("marrowby", Mode.TEXT, "Marrowby"),
        ("Marr", Mode.TEXT, "Marr"),
        (r"to \w+ Holdings", Mode.REGEX, "to [hidden] Holdings"),
    ],
)
def test_a_search_shows_no_more_than_it_asked_for(engine, redacted, query, mode, text):
    [page] = search(engine.open(redacted), build_queries([query], SearchOptions(mode)))

    [hit] = page.hits
    assert (hit.text, hit.hidden) == (text, "covered")
    assert hit.context.count("owby") == text.count("owby")


def test_the_live_text_has_no_covered_word(engine, redacted):
    [layer] = engine.open(redacted).page(1).layers

    assert len(layer.live_text()) == len(layer.text)
    assert leaks([layer.live_text(), *map(layer.shown, layer.rows)]) == []


@pytest.mark.parametrize("quote", ["paid to Holdings in May", "paid to ... Holdings in May"])
@pytest.mark.parametrize("is_scan", [False, True])
def test_a_bar_with_nothing_under_it_is_not_read_across(checked, tmp_path, request, quote, is_scan):
    page = blacked_out(remove=True)
    if is_scan:
        request.getfixturevalue("tesseract")
        page = scanned(picture_of(page))
    path = saved(page, tmp_path)

    assert checked(path, quote, 1).status in (Status.NEEDS_REVIEW, Status.DIFFERS)
    assert checked(path, "The fee was paid to", 1).status is Status.CONFIRMED
