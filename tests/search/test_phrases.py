import pytest

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries
from tests.pdfs import column

LEFT = [
    "the tenant shall keep the premises in good order and",
    "return every key that was handed over at the start of",
    "the term, together with any copy made since, unless",
]
RIGHT = [
    "the landlord has agreed otherwise in writing before the",
    "last day of the term, in which case no charge is due",
    "for locks that have to be changed as a result of it.",
]


def row_by_row(left, right):
    return [
        line
        for pair in zip(column(50, 100, left), column(320, 100, right), strict=True)
        for line in pair
    ]


def test_a_wrapped_phrase_is_one_hit_with_a_box_for_each_line(find, pdf):
    [hit] = find(pdf(column(72, 100, LEFT)), "good order and return every")

    assert hit.text == "good order and return every"
    assert [round(box.bottom) for box in hit.boxes] == [102, 115]
    assert hit.context == " ".join(LEFT[:2])
    assert hit.context[slice(*hit.emphasis)] == hit.text


@pytest.mark.parametrize("mode", [Mode.TEXT, Mode.REGEX])
@pytest.mark.parametrize("query", ["compensation", "well-known"])
def test_a_hyphen_at_the_end_of_a_line_may_or_may_not_belong_to_the_word(find, pdf, query, mode):
    path = pdf(column(72, 100, ["the compen-", "sation of a well-", "known officer"]))

    assert [len(hit.boxes) for hit in find(path, query, mode=mode)] == [2]


def test_a_range_that_breaks_at_its_dash_is_not_one_number(find, pdf):
    path = pdf(column(72, 100, ["as of 2008-", "02 at the latest"]))

    assert len(find(path, "2008-02")) == 1
    assert find(path, "200802") == []


@pytest.mark.parametrize(
    "lines", [row_by_row(LEFT, RIGHT), column(320, 100, RIGHT) + column(50, 100, LEFT)]
)
def test_columns_are_read_down_and_never_across_the_gutter(find, pdf, lines):
    path = pdf(lines)

    assert find(path, "good order and the landlord") == []
    assert len(find(path, "order and return")) == 1
    assert len(find(path, "unless the landlord has")) == 1
    [hit] = find(path, "every key")
    assert hit.context == LEFT[1]
    assert hit.region.right < 320


def test_a_sentence_goes_on_in_the_next_column_past_a_footnote(find, pdf):
    note = (50, 160, "1 See the schedule of keys that is attached.", {"fontsize": 7})

    assert len(find(pdf([*row_by_row(LEFT, RIGHT), note]), "unless the landlord")) == 1


def test_a_phrase_runs_on_past_a_footer_and_a_running_header(find, pdf):
    first = [*column(72, 680, LEFT), (300, 760, "7")]
    second = [(72, 40, "Lease of Unit 4"), *column(72, 100, RIGHT)]

    [hit] = find(pdf(first, second), "since, unless the landlord", pages=[1])

    assert (hit.page, hit.continues.page) == (1, 2)
    assert round(hit.continues.boxes[0].bottom) == 102
    assert hit.text == "since, unless the landlord"


def test_a_phrase_does_not_skip_a_paragraph_between_pages(find, pdf):
    between = ["Nothing in this clause limits the rights of either party", "under any law."]
    second = [*column(72, 60, [*between, *between]), *column(72, 200, RIGHT)]

    assert find(pdf(column(72, 680, LEFT), second), "unless the landlord") == []


def test_words_that_wrap_inside_a_table_cell_are_found(find, pdf):
    lines = [
        (72, 100, "Purchases of property,"), (300, 100, "1,577"), (400, 100, "1,373"),
        (72, 112, "plant and equipment"),
        (72, 124, "Dividends"), (300, 124, "3,193"), (400, 124, "2,803"),
    ]  # fmt: skip

    [hit] = find(pdf(lines), "property, plant")

    assert hit.context == "Purchases of property, plant and equipment 1,577 1,373"


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ("the Bank’s “Rate”", 'the bank\'s "rate"'),
        ("2019–2020", "2019-2020"),
        ("net\xa0sales", "net sales"),
        ("Straße", "STRASSE"),
        ("café", "cafe\u0301"),
        ("$ \\(1,577 \\)", "$(1,577)"),
    ],
)
def test_typography_does_not_hide_a_match(find, drawn, printed, typed):
    assert len(find(drawn(f"72 700 Td ({printed}) Tj"), typed)) == 1


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ("a part of", "apart"),
        ("1, 577", "1,577"),
        ("the end. Company", ".com"),
        ("- 5", "-5"),
        ("1 5", "15"),
    ],
)
def test_what_a_reader_sees_apart_is_not_joined(find, drawn, printed, typed):
    assert find(drawn(f"72 700 Td ({printed}) Tj"), typed) == []


@pytest.mark.parametrize(
    ("content", "word", "shown"),
    [
        ("[(Balance Shee) -200 (t)] TJ", "sheet", "Balance Sheet"),
        ("3 Tc (RISK FACTORS) Tj", "risk factors", "RISK FACTORS"),
        ("11 Tc (NOTICE) Tj", "notice", "NOTICE"),
        ("(Total due) Tj 0.3 0.2 Td (Total due) Tj", "total", "Total due"),
        ("[(f) (¨) 445 (u) (r alle)] TJ", "für", "für alle"),
    ],
)
def test_text_reads_as_it_looks_however_it_was_drawn(find, drawn, content, word, shown):
    assert [hit.context for hit in find(drawn(f"72 700 Td {content}"), word)] == [shown]


def test_a_word_drawn_later_into_a_gap_takes_its_place(find, drawn):
    path = drawn("72 700 Td [(payable) -2000 (demand)] TJ 38.5 0 Td (on) Tj")

    assert len(find(path, "payable on demand")) == 1


def test_case_whole_word_and_whole_line_narrow_a_search(find, pdf):
    path = pdf(
        column(72, 100, ["Assets", "net assets and subassets", "of the sub-", "assets held"])
    )

    assert len(find(path, "assets")) == 4
    assert len(find(path, "Assets", case_sensitive=True)) == 1
    assert len(find(path, "assets", whole_word=True)) == 2
    assert [hit.context for hit in find(path, "assets", whole_line=True)] == ["Assets"]


def test_each_hit_names_its_query(find, pdf):
    hits = find(pdf(column(72, 100, LEFT)), "key", "tenant")

    assert [(hit.query_index, hit.text) for hit in hits] == [(0, "key"), (1, "tenant")]


def test_a_pattern_sees_lines_but_its_spaces_cross_them(find, pdf):
    path = pdf(column(72, 100, ["up in Q3", "revenue and Q4 revenue", "Q5 revenue"]))

    assert len(find(path, "Q[1-4] revenue", mode=Mode.REGEX)) == 2
    assert [hit.text for hit in find(path, "^Q.*", mode=Mode.REGEX)] == ["Q5 revenue"]
    assert find(path, "x*", mode=Mode.REGEX) == []


@pytest.mark.parametrize("pattern", ["(open", "((a{1000}){1000}){1000}", "a" * 3000, " "])
def test_an_invalid_or_huge_pattern_is_refused_with_a_remedy(pattern):
    with pytest.raises(InvalidQuery) as refusal:
        build_queries([pattern], SearchOptions(Mode.REGEX))

    assert refusal.value.remedy


def test_a_runaway_pattern_leaves_the_page_unsearched(engine, pdf, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.core.search.regex.REGEX_SECONDS_PER_PAGE", 0.01)
    queries = build_queries([r"(a|aa)+$"], SearchOptions(Mode.REGEX))

    [page] = search(engine.open(pdf([(20, 100, "a" * 80 + "!")])), queries)

    assert not page.searched
    assert [notice.code for notice in page.notices] == ["regex_timed_out"]


def test_a_capped_list_of_matches_is_not_called_complete(engine, pdf, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.core.search.matching.MATCHES_PER_PAGE", 3)

    [page] = search(engine.open(pdf(column(72, 100, LEFT))), build_queries(["e"]))

    assert (len(page.hits), page.searched) == (3, False)


@pytest.mark.parametrize(
    ("before", "mark", "typed", "count"),
    [
        ("sales", "12", "sales rose", 1),
        ("sales,", "[3]", "sales, rose", 1),
        ("sales", "12", "sales12 rose", 1),
        ("by 10", "3", "by 10 rose", 0),
        ("10 km", "2", "km rose", 0),
    ],
)
def test_a_phrase_passes_a_footnote_mark_but_not_a_power(find, drawn, before, mark, typed, count):
    raised = f"/helv 7 Tf 4 Ts ({mark}) Tj /helv 10 Tf 0 Ts"

    assert len(find(drawn(f"72 700 Td ({before}) Tj {raised} ( rose) Tj"), typed)) == count


@pytest.mark.parametrize("margin", [["1", "2", "3"], ["Keys", "Copies", ""]])
def test_a_phrase_passes_line_numbers_and_notes_in_the_margin(find, pdf, margin):
    path = pdf([*column(33, 100, margin), *column(72, 100, LEFT)])

    assert len(find(path, "good order and return every key")) == 1
