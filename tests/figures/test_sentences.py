import pytest

FOUND = [
    ("$1.58 billion", "We spent $1,577 million on plant.", "$1,577 million"),
    ("1577", "We own 1,577 stores.", "1,577"),
    ("USD 1.4bn", "It cost US$1.37 billion in all.", "US$1.37 billion"),
    ("$1.4B", "It cost 1.4 billion dollars in all.", "1.4 billion dollars"),
    ("$1.4 billion", "It was a $1.4-billion deal.", "$1.4-billion"),
    ("$850M", "We paid $0.85 billion to settle.", "$0.85 billion"),
    ("$25 million", "We lent $25,000,000 in May.", "$25,000,000"),
    ("$25MM", "We lent $25,000,000.00 in May.", "$25,000,000.00"),
    ("£3.2 million", "Profit rose to £3.2m last year.", "£3.2m"),
    ("€45,000", "The fee is EUR 45k a year.", "EUR 45k"),
    ("45 thousand euros", "The fee is 45 000 € a year.", "45 000 €"),
    ("CHF 1.25 million", "The fee is CHF 1'250'000.- a year.", "CHF 1'250'000"),
    ("1.577,5 Mio.", "Sales were 1,577.5 million in all.", "1,577.5 million"),
    ("€1.58 billion", "Der Umsatz stieg auf 1.577,5 Mio. € an.", "1.577,5 Mio. €"),
    ("€1.577 billion", "Der Umsatz und der Gewinn: 1.577 Mio. Euro.", "1.577 Mio. Euro"),
    ("€2.4bn", "Le chiffre est de 2,4 milliards d'euros.", "2,4 milliards d'euros"),
    ("€2.4bn", "Le chiffre est de 2,4 Md€ en tout.", "2,4 Md€"),
    ("€12 million", "Le chiffre est de 12 M€ en tout.", "12 M€"),
    ("INR 24.5 million", "It includes Rs. 2.45 crore of loans.", "Rs. 2.45 crore"),
    ("1234567", "The state has 12,34,567 farms.", "12,34,567"),
    ("¥1,269 million", "売上高は12億6,900万円となりました。", "12億6,900万円"),
    ("19.8 percent", "The share was 19.8% of sales.", "19.8%"),
    ("19,8 %", "The share was 19.8 per cent of sales.", "19.8 per cent"),
    ("20%", "The share was 19.8 percent of sales.", "19.8 percent"),
    ("0.5%", "The fee is .50% a year.", ".50%"),
    ("0.25%", "Rates rose by 25 basis points.", "25 basis points"),
    ("$0.52", "It added 52 cents a share.", "52 cents"),
    ("-4,870", "The change was −4,870 in all.", "−4,870"),
    ("-$4.87 billion", "The change was $(4,870) million in all.", "$(4,870) million"),
    ("$1.7 billion", "We expect $1.7 to $1.9 billion.", "$1.7"),
    ("3%", "We expect growth of 3-5% next year.", "3"),
    ("5%", "We expect growth of 3-5% next year.", "5%"),
    ("about 94,000", "We employed 93,516 people.", "93,516"),
    ("94k", "We employed 93,516 people.", "93,516"),
    ("2.5x", "Leverage stood at 2.5x at the end.", "2.5x"),
    ("$1,250", "Total due: 1,250.00", "1,250.00"),
    ("69.9", "The two scores were 69.9/86.3 in all.", "69.9"),
    ("86.3", "The two scores were 69.9/86.3 in all.", "86.3"),
    ("1980", "As the MD&A says, we hired 1,980 people.", "1,980"),
    ("$6205", "The office in Des Moines paid $6,205.", "$6,205"),
    ("1577", "Others [1,2] and [4,17] drew the 1,577 samples.", "1,577"),
    ("over $30 billion", "Sales were $32,765 million in all.", "$32,765 million"),
    ("nearly $33 billion", "Sales were $32,765 million in all.", "$32,765 million"),
    ("capex of $1.58bn", "We spent $1,577 million on plant.", "$1,577 million"),
    ("CHF 1250", "Der Preis ist Fr. 1'250.– im Jahr.", "Fr. 1'250"),
    ("CHF 1253.50", "Der Preis ist Fr. 1'253.50 im Jahr.", "Fr. 1'253.50"),
    ("€1255", "Der Preis für das Jahr ist 1.255,- € netto.", "1.255,- €"),
    ("two billion", "We sold 2,014 million of them.", "2,014 million"),
    ("£0.10", "Of £4m, we paid 10p a share.", "10p"),
    ("$1,577 million", "In that year the company spent a total of $1,577\nmillion on it.", None),
    ("$1,577 million", "In that year the company spent in all $1,577 mil-\nlion on it.", None),
]

NOT_FOUND = [
    ("2,765", "Sales were 32,765 in all."),
    ("765", "Sales were 32,765 in all."),
    ("32", "Sales were 32,765 in all."),
    ("765", "Sales were 32 765 in all."),
    ("89", "It earned $8.89 a share."),
    ("8", "It earned $8.89 a share."),
    ("1,577", "It came to 1,577.5 in all."),
    ("1577", "It came to 15,770 in all."),
    ("1.577", "It came to 1,577 in all."),
    ("4.2", "See section 4.2.1 below."),
    ("31", "It is due on 12/31/2018 at noon."),
    ("417", "See invoice INV-2025-0417 for it."),
    ("3 million", "In that year 3M bought two firms."),
    ("100 million", "The tower is 100 m high."),
    ("$1,577", "We spent $1,577 million on plant."),
    ("$1,577 billion", "We spent $1,577 million on plant."),
    ("$1,578 million", "We spent $1,577 million on plant."),
    ("$1.57 billion", "We spent $1,577 million on plant."),
    ("$1.577 billion", "We spent $1.6 billion on plant."),
    ("$1.62 billion", "We spent $1.6 billion on plant."),
    ("€1,577 million", "We spent $1,577 million on plant."),
    ("USD 5 million", "We spent C$5 million on plant."),
    ("$5 million", "We sold 5 million shares in May."),
    ("$19.8", "The share was 19.8% of sales."),
    ("19.8%", "We spent $19.8 million on plant."),
    ("1.5%", "The margin rose 1.5 percentage points."),
    ("8%", "We hold the 6 5/8% notes."),
    ("6", "We hold the 6 5/8% notes."),
    ("$2.01", "It is laid down in Section 2.01"),
    ("12", "The notes pay 12½% a year."),
    ("10", "The rate was 10⁻⁵ at first."),
    ("10", "We drew 10⁶ samples."),
    ("over $33 billion", "Sales were $32,765 million in all."),
    ("under $32 billion", "Sales were $32,165 million in all."),
    ("2 thousand", "It was founded in 2004 by two people."),
]


@pytest.mark.parametrize(("claim", "sentence", "printed"), FOUND)
def test_a_figure_is_found_however_it_is_written(sketch, find, claim, sentence, printed):
    [hit] = find(sketch(sentence), claim)

    assert hit.text == printed or printed is None
    assert not hit.detail.contradicts
    assert not hit.detail.sign_differs


@pytest.mark.parametrize(("claim", "sentence"), NOT_FOUND)
def test_part_of_a_number_or_another_unit_is_no_match(sketch, find, claim, sentence):
    assert find(sketch(sentence), claim) == []


@pytest.mark.parametrize(
    ("claim", "sentence", "differs", "contradicts"),
    [
        ("4,870", "The change was -4,870 in all.", True, False),
        ("+4,870", "The change was -4,870 in all.", True, True),
        ("-4,870", "The change was 4,870 in all.", True, True),
        ("-3.5%", "Sales fell by 3.5 percent in May.", False, False),
        ("-3.5%", "Sales rose by 3.5 percent in May.", True, True),
        ("-3.5%", "The margin fell to 3.5 percent in May.", True, True),
        ("+3.5%", "Sales fell by 3.5 percent in May.", True, True),
        ("down 3.5%", "Sales rose by 3.5 percent in May.", True, True),
        ("up 3.5%", "Sales fell by 3.5 percent in May.", True, True),
        ("+372.15", "The balance is 372.15 DR today.", True, True),
        ("+372.15", "Balance 372.15 Dr Fees to follow", True, True),
        ("+372.15", "Balance 372.15- Fees to follow", True, True),
        ("+372.15", "The fee is 372.15 Dr. Lane said.", False, False),
        ("$12 million", "One sale ($12 million) is still open.", False, False),
    ],
)
def test_the_sign_is_compared(sketch, find, claim, sentence, differs, contradicts):
    [hit] = find(sketch(sentence), claim)

    assert (hit.detail.sign_differs, hit.detail.contradicts) == (differs, contradicts)


def test_a_scale_word_may_stand_on_the_next_page(sketch, find):
    document = sketch(
        "In the course of the year, the company and its partners spent $1,577",
        "million on new plant, most of it in the northern part of the country.",
    )

    [hit] = find(document, "$1.58 billion")

    assert (hit.page, hit.continues.page) == (1, 2)
    assert [hit.detail.contradicts for hit in find(document, "$1,577")] == [True]
