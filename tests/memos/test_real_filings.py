from functools import cache

import pytest

from pdfvision_gui.core.claims.model import Status


@pytest.fixture(scope="module")
def opened(engine, shared):
    return cache(lambda name: engine.open(shared / "filings" / f"{name}.pdf"))


@pytest.mark.parametrize(
    ("filing", "memo", "status", "source_has"),
    [
        ("3M_2018_10K", "2018 revenue was $31,657 million", Status.DIFFERS, "32,765"),
        ("3M_2018_10K", "Capex was $1,821 million", Status.DIFFERS, "1,577"),
        ("3M_2018_10K", "3M lost $5,349 million", Status.DIFFERS, "not negative"),
        ("3M_2018_10K", "The operating margin was 3.5%", Status.DIFFERS, "22.0%"),
        ("3M_2018_10K", "Net margin was 16.3%", Status.CONFIRMED, "5,349 / 32,765"),
        # Its fiscal 2022 ends in January 2023, which only the release's first sentence says.
        ("ULTABEAUTY_2023Q4_EARNINGS", "FY22 sales were $10.2bn", Status.CONFIRMED, "fiscal 2022"),
    ],
)
def test_a_sentence(opened, tie_out, filing, memo, status, source_has):
    [check] = tie_out(memo, opened(filing))

    assert check.status is status
    assert source_has in check.reason


@pytest.mark.parametrize(
    ("filing", "memo"),
    [
        # The basic figure, in a row that is not indented under its section.
        ("Pfizer_2023Q2_10Q", "First-half diluted EPS was $1.40."),
        # A segment's, in a sentence that does not name it.
        ("AMCOR_2023Q4_EARNINGS", "Adjusted EBIT was $1,429 million in fiscal 2023."),
        # Those of the comparable sales.
        ("ULTABEAUTY_2023Q4_EARNINGS", "Q4 comps rose 15.6%, and transactions rose 15.6%."),
        # Total revenues less costs, over net sales.
        ("WALMART_2020_10K", "The gross margin was 24.9%."),
        ("3M_2022_10K", "The adjusted operating margin of Safety and Industrial was 10.3%."),
    ],
)
def test_a_neighbouring_figure_is_not_confirmed(opened, tie_out, filing, memo):
    *_, check = tie_out(memo, opened(filing))

    assert check.status in (Status.DIFFERS, Status.NEEDS_REVIEW), check.reason
