import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pdfvision_gui
from pdfvision_gui.cli.main import main
from pdfvision_gui.services.footing import foot
from tests.figures.sketches import scanned

INCOME = """
    Statement of Income

    (In millions)                        2023         2022
    Sales:
      Products                        $ 8,412      $ 7,930
      Services                          2,175        1,864
      Total sales                      10,587        9,794
    Cost of sales                       6,221        5,873
    Gross profit                        4,366        3,921
    Other expense                       (417)        (382)
    Income before tax                   3,949        3,539
    Less: Tax                             829          743
    Net income                        $ 3,120      $ 2,796
    Earnings per share                 $ 3.12       $ 2.80
    """


@pytest.fixture
def footed(sketch):
    def statuses(*pages, numbers=None):
        checks = foot(sketch(*pages), numbers)
        return [(check.claim.cited.removeprefix("$ "), check.status.value) for check in checks]

    return statuses


def listed(*amounts, total, label="Total"):
    rows = [f"{'Item ' + chr(65 + at):20}{amount:12,}" for at, amount in enumerate(amounts)]
    return "\n".join([f"{'Spending':20}{'Amount':>12}", *rows, f"{label:20}{total:12,}"])


def test_every_total_and_subtotal_is_added_again(sketch):
    checks = list(foot(sketch(INCOME)))

    assert {check.status.value for check in checks} == {"confirmed"}
    assert [check.derivation.formula for check in checks[::2]] == [
        "8,412 + 2,175",
        "10,587 − 6,221",
        "4,366 − 417",
        "3,949 − 829",
    ]
    first = checks[0]
    assert (first.hits[0].text, first.derivation.value) == ("10,587", 10_587_000_000)
    assert [hit.text for hit in first.derivation.operands] == ["$ 8,412", "2,175"]


def test_a_wrong_part_shows_in_its_own_total_and_column_only(sketch):
    checks = foot(sketch(INCOME.replace("6,221", "6,271")))

    [wrong] = (check for check in checks if check.status != "confirmed")

    assert (wrong.status, wrong.claim.statement) == ("differs", "Gross profit · 2023")
    assert wrong.reason == (
        "Its 2 rows add up to 4,316, but the printed total is 4,366, which is 50 more."
    )


@pytest.mark.parametrize(
    ("total", "status"),
    [(1_761, "confirmed"), (1_762, "confirmed"), (1_764, "differs"), (1_671, "differs")],
)
def test_a_total_may_be_off_by_the_rounding_of_its_parts_and_no_more(footed, total, status):
    assert footed(listed(412, 973, 376, total=total)) == [(f"{total:,}", status)]


@given(st.lists(st.integers(100, 99_999), min_size=2, max_size=7), st.integers(-900, 900))
def test_a_plain_total_is_confirmed_only_if_it_is_the_sum(sketch, amounts, error):
    [check] = foot(sketch(listed(*amounts, total=abs(sum(amounts) + error))))

    gap = abs(abs(sum(amounts) + error) - sum(amounts))
    assert (check.status == "confirmed") == (2 * gap < len(amounts) + 1)


@pytest.mark.parametrize("total", [412 + 376, 973 + 376, 412 + 973 - 376])
def test_a_total_that_leaves_out_or_subtracts_an_ordinary_row_is_not_confirmed(footed, total):
    [(_, status)] = footed(listed(412, 973, 376, total=total))

    assert status in ("differs", "needs_review")


def test_a_total_whose_parts_are_elsewhere_is_never_dropped(footed):
    table = listed(8_412, 312, total=36_500, label="Total assets")

    assert footed(table) == [("36,500", "needs_review")]


def test_totals_are_added_across_as_well(footed):
    table = """
        (In thousands)          North       South        West       Total
        Tape                    1,204         986         377       2,567
        Glue                      812         790         145       1,847
        Film                      455         310          98         863
        Total                   2,471       2,086         620       5,277
        """

    wrong = [printed for printed, status in footed(table) if status != "confirmed"]

    assert len(footed(table)) == 8
    assert wrong == ["1,847", "5,277"]


def test_a_column_of_averages_or_changes_is_not_summed(footed):
    table = """
                              Shares     Average price      Change
        October               12,400           $ 91.20          4%
        November               8,150             95.75           7
        December               3,275             89.10         (2)
        Total                 23,825           $ 92.47           3
        """

    assert footed(table) == [("23,825", "confirmed")]


def test_margins_that_add_up_in_some_years_by_chance_do_not_differ_in_others(footed):
    table = """
        Percent of sales              2025       2024       2023
        Gross margin                 34.8%      34.1%      34.5%
        Selling costs                17.9%      17.4%      18.1%
        Operating profit             16.9%      16.7%      15.4%
        """

    assert footed(table) == [("16.9%", "confirmed"), ("16.7%", "confirmed")]


def test_a_subtotal_in_one_column_leaves_its_parts_to_count_in_the_others(footed):
    table = """
                                         Capital     Reserves       Total
        Balance at June 30, 2022           4,800        6,668      11,468
        Translation                            —        (331)       (331)
        Pensions                               —        (524)       (524)
        Total other income                                          (855)
        Shares issued                        270            —         270
        Balance at June 30, 2023           5,070        5,813      10,883
        """

    found = footed(table)

    assert ("5,813", "confirmed") in found
    assert {status for _, status in found} == {"confirmed"}


def test_a_total_takes_its_parts_from_the_page_before_also_if_that_is_not_chosen(footed):
    first = """
        Balance sheet
        (In thousands)                   2024         2023
        Cash                         $ 12,406      $ 9,881
        Receivables                     3,117        2,950
        """
    second = """
        Plant                           7,345        6,120
        Total assets                   22,868       18,951
        """

    assert footed(first, second, numbers=[2]) == [("22,868", "confirmed"), ("18,951", "confirmed")]


def test_a_scan_is_footed_unasked(engine, sketch, tesseract):
    scan = engine.open(scanned(sketch(listed(412, 973, 376, total=1_761)).file.path))

    assert [(check.status, check.hits[0].source) for check in foot(scan)] == [("confirmed", "ocr")]


def test_a_scan_that_cannot_be_read_is_no_page_without_totals(engine, sketch, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.services.footing.ocr_languages", list)
    scan = engine.open(scanned(sketch(INCOME).file.path, dpi=72))

    assert [check.status for check in foot(scan)] == ["unreadable"]


def test_the_command_python_and_the_pack_agree(sketch, capsys, tmp_path):
    path = sketch(INCOME.replace("6,221", "6,271")).file.path

    status = main(["foot", path, "--json", "--pack", str(tmp_path / "pack")])

    report = json.loads(capsys.readouterr().out)
    assert (status, report["summary"]) == (3, {"confirmed": 7, "differs": 1})
    assert {check["kind"] for check in report["checks"]} == {"total"}
    with pdfvision_gui.open_pdf(path) as pdf:
        assert [check.status for check in pdf.foot()] == [c["status"] for c in report["checks"]]
    assert main(["verify", str(tmp_path / "pack")]) == 0


def test_the_command_succeeds_when_all_adds_up(sketch, capsys):
    assert main(["foot", sketch(INCOME).file.path]) == 0
    assert "8 of 8 confirmed" in capsys.readouterr().out
