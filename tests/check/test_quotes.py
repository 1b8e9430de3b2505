"""Each page has one passage, and each quote of it is confirmed, reworded or materially changed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.services.check import Checker

TRUE, REWORDED, MATERIAL = "true", "reworded", "material"

PASSAGES = {
    "Net income was $5.3 million in 2018, compared with a loss of $(2.1) million in 2017.": {
        TRUE: [
            "“Net income was $ 5.3 million in 2018”",
            "Net income was $5.3 million in 2018 … a loss of $(2.1) million",
            "## Net income was \\$5.3 million",
        ],
        REWORDED: ["Net loss was $5.3 million in 2018"],
        MATERIAL: [
            "Net income was $53 million in 2018",
            "Net income was €5.3 million in 2018",
            "Net income was $5.3 billion in 2018",
            "Net income was -$5.3 million in 2018",
            "Net income was $5.3",
            "3 million in 2018",
            "compared with a loss of $2.1 million in 2017",
            "Net income was $5.3 million in … 2017",
            "Net income was ... $(2.1) million in 2017",
        ],
    },
    "Margins fell by -4.5% and volumes by 10–15 percent, or 120 basis points.": {
        TRUE: ["Margins fell by −4.5% and volumes by 10-15 percent"],
        MATERIAL: [
            "Margins fell by 4.5% and volumes",
            "4.5% and volumes by 10–15 percent",
            "and volumes by 10",
            "15 percent, or 120 basis points",
            "volumes by 1015 percent",
        ],
    },
    "The Company does not expect the change to have a material effect on its results.": {
        TRUE: ["[T]he Company does not expect [sic] the change", "THE COMPANY DOES NOT EXPECT"],
        REWORDED: ["The Company doesn't expect the change to have a material effect"],
        MATERIAL: [
            "The Company does expect the change to have a material effect",
            "The Company does … expect the change",
            "The Company does now expect the change",
            "expect the change to have a material effect",
            "The Company does",
            "does not expect the change to have an immaterial effect",
        ],
    },
    "Up to 500 employees could be affected, and the Bank failed to tell them.": {
        TRUE: ["Up to 500 employees could be affected, and … failed to tell them"],
        MATERIAL: [
            "Up to 500 employees will be affected",
            "Up to 500 employees … be affected",
            "and the Bank … tell them",
        ],
    },
    "Cash was allegedly paid by Alpha to Beta; sales rose in Peru but fell in Asia.": {
        REWORDED: [
            "allegedly paid by Beta to Alpha",
            "Cash was paid by Alpha",
            "Cash was … paid by Alpha",
            "sales rose in … Asia",
        ],
    },
    "The re-signed lease is non-binding and runs for twenty-five (25) months from March 3.": {
        TRUE: ["The re-signed lease is nonbinding"],
        REWORDED: ["The resigned lease is non-binding"],
        MATERIAL: [
            "The re-signed lease is binding",
            "and runs for twenty",
            "runs for twenty-five (25) days from March 3",
            "runs for twenty-five (25) months from May 3",
        ],
    },
    "The 338 km<sup>2</sup> hold 10<sup>6</sup> trees at 24.91<sup>2</sup> per t of CO2.": {
        TRUE: ["The 338 km2 hold 10^6 trees", "The 338 km² hold", "24.91 per t of CO2"],
        REWORDED: ["trees at 24.91⁷ per t"],
        MATERIAL: ["The 338 km3 hold", "km² hold 106 trees", "trees at 24.912 per t"],
    },
    "Under Section 4(a)(ii), p &lt; 0.05 was met with 5 mg/kg given at ±2 °C for 1/2 hour.": {
        TRUE: ["given at ±2 °C for ½ hour"],
        MATERIAL: [
            "Under Section 4(a)(iii), p < 0.05",
            "p > 0.05 was met with",
            "was met with 5 mg",
            "was met with 5 mg/g given",
            "given at ±2 °F for",
        ],
    },
    "Oğuz hat 1.577,5 Mio. Euro gezahlt, weil die Maßnahme unzulässig war.": {
        TRUE: ["O˘guz hat 1.577,5 Mio. Euro gezahlt"],
        MATERIAL: ["hat 1.577,5 Mrd. Euro gezahlt", "weil die Maßnahme zulässig war"],
    },
    "当社は2019年に配当を実施しない。売上高は1,234百万円でした。": {
        TRUE: ["売上高は1,234百万円でした"],
        MATERIAL: [
            "売上高は1,234億円でした",
            "当社は2019年に配当を実施する",
            "2019年に配当を実施し",
        ],
    },
    "Goa 1.4 - - 0.38 (9.8)% — (0.5)%": {
        TRUE: ["|Goa|1.4|-|-|0.38|(9.8)%|—|(0.5)%|"],
        MATERIAL: ["|Goa|1.4|-|-0.38|(9.8)%|"],
    },
}
CASES = [
    pytest.param(page, quote, kind, id=quote)
    for page, kinds in enumerate(PASSAGES.values(), 1)
    for kind, quotes in kinds.items()
    for quote in quotes
]


@pytest.fixture(scope="module")
def passages(prose):
    return prose(*PASSAGES)


@pytest.mark.parametrize(("page", "quote", "kind"), CASES)
def test_only_typography_may_differ(checked, passages, page, quote, kind):
    check = checked(passages, quote, page)

    assert check.status is (Status.CONFIRMED if kind == TRUE else Status.DIFFERS), check.reason
    assert check.hits[0].detail.material == (kind == MATERIAL), check.reason


def test_the_diff_names_whole_words(checked, passages):
    check = checked(passages, "Net income was $6.3 million in 2018, compared to a loss")

    assert [(change.cited, change.found) for change in check.hits[0].quote.diff] == [
        ("$6.3", "$5.3"),
        ("to", "with"),
    ]
    assert check.reason.startswith("A number differs: the page has “$5.3” for “$6.3”")


@pytest.mark.parametrize(
    ("page", "quote", "caveat"),
    [
        ("It is not true that the plant leaked oil.", "the plant leaked oil", "after “It is not"),
        ("We expect up to 500 job losses.", "500 job losses", "after “We expect up to”"),
        ("Nobody may sell shares unless we agree.", "Nobody may sell shares.", "before “unless we"),
    ],
)
def test_a_true_quote_comes_with_the_words_that_qualify_it(checked, prose, page, quote, caveat):
    check = checked(prose(page), quote)

    assert check.status is Status.CONFIRMED
    assert caveat in check.reason


AMOUNTS = st.one_of(
    st.integers(0, 10**7).map("{:,}".format),
    st.integers(1900, 2099).map(str),
    st.decimals(0, 999, places=2).flatmap(
        lambda n: st.sampled_from([f"${n} million", f"({n})", f"-{n}%", f"No. {n}", f"{n}-{n}"])
    ),
)


@given(st.lists(AMOUNTS, min_size=3, max_size=3), st.integers(1, 9))
def test_altering_any_digit_never_confirms(engine, prose, amounts, step):
    sentence = "{} was the total, against {} a year before and a plan for {}".format(*amounts)
    altered = [
        f"{sentence[:index]}{(int(digit) + step) % 10}{sentence[index + 1 :]}"
        for index, digit in enumerate(sentence)
        if digit.isdigit()
    ]
    document = engine.open(prose(f"Results follow. {sentence}. That is all."))
    claims = [Claim("", quote=quote) for quote in (sentence, *altered)]

    true, *false = Checker(lambda _: [document]).check_all(claims)

    assert true.status is Status.CONFIRMED
    assert {(check.status, check.hits[0].detail.material) for check in false} == {
        (Status.DIFFERS, True)
    }
