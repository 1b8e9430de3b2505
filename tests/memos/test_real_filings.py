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
