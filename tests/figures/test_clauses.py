from datetime import date

import pytest

from pdfvision_gui.core.facts.clauses import periods_of, read_sentence
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.period import Period

CALENDAR = FiscalCalendar(12, Period("2018-12-31", 12), (date(2018, 12, 31),))


def years(sentence):
    return [period and period.year for period in periods_of(read_sentence(sentence), CALENDAR)]


def test_a_change_its_level_and_its_baseline_share_one_subject():
    sentence = "Net sales rose 3.5% to $32.8 billion in 2018, from $31.7 billion."

    stated = read_sentence(sentence)

    assert [(one.subject, one.change, one.baseline) for one in stated] == [
        ("Net sales", True, False),
        ("Net sales", False, False),
        ("Net sales", False, True),
    ]
    assert years(sentence) == [2018, 2018, 2017]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Rent was $3, $2 and $1 in 2018, 2017 and 2016, respectively.", [2018, 2017, 2016]),
        ("At December 31, 2017 and 2018, debt was $5 and $6, respectively.", [2017, 2018]),
        (
            "Sales rose $9 or 2% and $14 or 3% for 2018 and 2017, respectively.",
            [2018, 2018, 2017, 2017],
        ),
        (
            "Debt was $27 and $26, of which $9 and $8 was due to banks, in 2018 and 2017.",
            [2018, 2017, 2018, 2017],
        ),
        ("Cash was $5 in 2018 and $4 in 2016.", [2018, 2016]),
        ("In 2018, sales fell $4 after closures in 2017, and costs rose $3.", [2017, 2018]),
        ("In 2016, we issued $500 million of notes due 2023.", [2016]),
        ("In 2018, we bought $3 of shares under the 2015 Repurchase Program.", [2018]),
        ("Rent was $3 and $2 in 2018, 2017 and 2016, respectively.", [None, None]),
    ],
)
def test_each_figure_gets_its_own_period_or_none(sentence, expected):
    assert years(sentence) == expected


def test_respectively_pairs_subjects_too():
    stated = read_sentence("Tape and Glue contributed $6 billion and $5 billion, respectively.")

    assert [one.subject for one in stated] == ["Tape", "Glue"]


@pytest.mark.parametrize(
    ("sentence", "change", "direction", "loss"),
    [
        ("Costs fell by 4%.", True, -1, False),
        ("Costs were 4% higher.", True, 1, False),
        ("Costs fell to $4 million.", False, -1, False),
        ("Operating loss for 2015 was $481 million.", False, 0, True),
        ("The provision for credit losses was $4 million.", False, 0, False),
        ("These increases were offset by $4 million of currency.", False, 0, False),
    ],
)
def test_words_tell_a_change_and_a_loss(sentence, change, direction, loss):
    [one] = read_sentence(sentence)

    assert (one.change, one.direction, one.loss) == (change, direction, loss)
