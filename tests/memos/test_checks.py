"""What a check of a memo holds besides its status."""

import pytest

from pdfvision_gui.core.claims.model import Claim, ClaimKind, Status
from pdfvision_gui.core.tieout import descriptions
from pdfvision_gui.core.tieout.vocabulary import InvalidVocabulary
from pdfvision_gui.formats.memos.markdown import read_markdown
from pdfvision_gui.services import vocabulary
from pdfvision_gui.services.check.checker import Checker
from pdfvision_gui.services.check.figures import find_claims
from tests.figures.sketches import sketched_pdf
from tests.memos import filings


def test_a_wrong_figure_gets_its_correction_and_its_origin(tie_out):
    [check] = tie_out("2023 revenue was $7,490 million.")

    assert check.reason == (
        "Page 3 has $8,420 million for “Net sales” in 2023; $7,490 million is the figure for 2022."
    )
    assert "8,420" in check.hits[0].text


def test_a_figure_in_prose_is_quoted_with_its_words(tie_out):
    [check] = tie_out("Backlog was $6.4 billion.")

    assert "“Our order backlog was $6.4 billion at December 31, 2023”" in check.reason


def test_each_operand_is_a_match(tie_out):
    [check] = tie_out("Net margin was 10.8%.")

    assert check.derivation.formula == "912 / 8,420"
    assert [hit.text.strip("$ ") for hit in check.derivation.operands] == ["912", "8,420"]


def test_a_result_names_the_wrong_figure_that_it_rests_on(tie_out):
    *_, result = tie_out("Working capital = $3,641 - $1,796 = $1,845")

    assert result.status is Status.DIFFERS
    assert "rests on $3,641" in result.reason


def test_an_estimate_is_not_shown_with_cells_that_only_share_its_digits(tie_out):
    [check] = tie_out("Our price target is $173.")

    assert (check.status, check.hits) == (Status.NEEDS_REVIEW, ())


@pytest.mark.parametrize(("page", "status"), [(3, Status.CONFIRMED), (5, Status.ELSEWHERE)])
def test_a_citation_is_the_cited_place(tie_out, page, status):
    [check] = tie_out(f"Cost of sales was $5,136 million (p. {page}).")

    assert check.status is status


@pytest.mark.parametrize(
    ("figure", "claim", "status"),
    [
        ("$828 million", "Capex in 2023", Status.CONFIRMED),
        ("$703 million", "Capex in 2023", Status.DIFFERS),
        (None, "Sales rose 12.4% to $8.24 billion.", Status.DIFFERS),
    ],
)
def test_a_row_is_read_like_a_memo(sources, figure, claim, status):
    row = Claim("", figure=figure, statement=claim)

    assert Checker(lambda _: [sources["ACME"]]).check(row).status is status


def test_names_dates_and_numbering_are_no_figures():
    text = "## 2. Results\n\n1. 3M's F-35 is in the Q4 2023 10-K, at $5.\n\nIt sells well now."

    found = [(claim.kind, claim.cited) for claim in find_claims(read_markdown(text))]

    assert found == [(ClaimKind.FIGURE, "$5"), (ClaimKind.STATEMENT, "It sells well now.")]


def test_a_memo_gets_the_same_answer_twice(tie_out):
    memo = "Sales rose 12% to $8.4bn. Capex was $514m. The weather cost $173m."

    assert tie_out(memo) == tie_out(memo)


def test_pages_with_text_are_not_read_by_ocr(sources, tie_out, monkeypatch):
    asked, pages = [], sources["ZENITH"].pages

    def spy(numbers=None, ocr=None, **options):
        asked.append(ocr)
        return pages(numbers, ocr, **options)

    monkeypatch.setattr(sources["ZENITH"], "pages", spy)
    tie_out("Revenue was $2,915 million.", "ZENITH")

    assert asked
    assert not any(ocr and ocr.covers(2) for ocr in asked)


@pytest.fixture
def own_vocabulary(tmp_path, monkeypatch):
    path = tmp_path / "vocabulary.toml"
    monkeypatch.setattr(vocabulary, "user_vocabulary_path", lambda: path)
    return path


def test_a_user_adds_names_and_formulas(tie_out, own_vocabulary):
    memo = "Takings were $8,420 million. The reinvestment rate was 52.8%."
    assert Status.CONFIRMED not in [check.status for check in tie_out(memo)]

    own_vocabulary.write_text(
        '[metrics.revenue]\nnames = ["takings"]\n\n'
        '[metrics.reinvestment]\nnames = ["reinvestment rate"]\nunit = "percent"\n'
        'formulas = ["capex / operating_cash_flow"]\n'
    )

    assert [check.status for check in tie_out(memo)] == [Status.CONFIRMED] * 2


@pytest.mark.parametrize(
    "text", ["[metrics", '[metrics.x]\nformulas = ["open(cash)"]', '[metrics.x]\nalso = ["y"]']
)
def test_a_faulty_vocabulary_is_refused(own_vocabulary, text):
    own_vocabulary.write_text(text)

    with pytest.raises(InvalidVocabulary):
        vocabulary.load_vocabulary()


def test_a_fault_in_one_sentence_of_a_source_costs_only_its_figures(
    engine, tie_out, tmp_path, monkeypatch
):
    def read_wording(*_):
        raise IndexError

    monkeypatch.setattr(descriptions, "read_wording", read_wording)
    source = engine.open(sketched_pdf(tmp_path / "odd.pdf", *filings.ACME))

    checks = tie_out("Sales were $8,420 million. It had 41,300 employees.", source)

    assert [check.status for check in checks] == [Status.CONFIRMED, Status.NEEDS_REVIEW]
