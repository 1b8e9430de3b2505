"""The words on which a statement turns. All are folded, as token keys are."""

import re

from pdfvision_gui.core.numbers.vocabulary import (
    CURRENCY_NAMES,
    CURRENCY_SIGNS,
    MEASURE_WORDS,
    SCALE_WORDS,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


def _singular(text: str) -> dict[str, str]:
    return {word + ending: word for word in _words(text) for ending in ("", "s")}


PLAIN_NEGATIONS = _words(
    "not no never neither nor non cannot without nicht nie niemals kein keine keinen keinem keiner"
    " keines ohne weder pas jamais aucun aucune sans nunca não niet geen"
    " не нет לא אין ללא لا لم لن ليس"
)
NEGATIONS = PLAIN_NEGATIONS | _words(
    "none nothing nobody nowhere unless except excluding hardly scarcely nichts ne ni"
    " 不 没 未 非 無 无 否"
)
DENIALS = _words(
    "fail fails failed failure refuse refuses refused deny denies denied unable unlikely unwilling"
    " untrue false falsely prohibited forbidden"
)
"""These turn around what follows them, though they are no negations."""
HEDGES = _words(
    "allegedly alleged allege alleges purportedly reportedly supposedly possibly potentially"
    " probably rarely seldom if whether angeblich"
)
BOUNDS = re.compile(
    r"\b(?:up to|at least|at most|(?:more|less|fewer|greater) than|approximately|about|around"
    r"|nearly|almost|roughly|estimated|bis zu|etwa|rund|mindestens|höchstens)$"
)
PROVISOS = _words("unless except excluding if provided only until subject but nicht sofern außer")
RISES = _words("rose rise rises grew grow increase increased increases higher gain gained improved")
FALLS = _words("fell fall falls decline declined decrease decreased decreases lower loss dropped")
NEGATING_PREFIXES = _words("un non in im il ir dis a anti mis")
NEGATING_ENDINGS = ("ない", "ません", "なかった", "ず")
"""Japanese negates inside a word."""
IDIOMS = re.compile(
    r"\bnot limited to\b|\bwithout limit(?:ation|ing)\b|\bor not\b|\bnot only\b|\bno \. \d"
)
"""These hold a negation, but negate nothing around them."""
MEANS_MORE_ALONE = NEGATIONS | NEGATING_PREFIXES | {"now"}
"""A space after one of these is no accident: "not able" is not "notable"."""

MODALS = _words(
    "may might shall should must will would can could ought muss müssen musste kann können könnte"
    " darf dürfen soll sollen sollte doit doivent peut peuvent debe deben puede pueden"
)
CONTRACTIONS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall", "ll": "will"}
AUXILIARIES = MODALS | _words("is are was were do does did has have had ist sind war wird hat")

NUMBER_WORDS = {
    **{
        word: str(value)
        for names in (
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
            " fifteen sixteen seventeen eighteen nineteen",
            "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
            "〇 一 二 三 四 五 六 七 八 九 十",
        )
        for value, word in enumerate(names.split())
    },
    **{
        word: f"{tens}0"
        for tens, word in enumerate(
            ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2
        )
    },
}
FRACTIONS_AND_ORDINALS = _singular(
    "half quarter first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
    " thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
    " thirtieth fortieth fiftieth sixtieth ninetieth hundredth"
)
MULTIPLES = _words("once twice double doubled triple tripled quadrupled halved nil")
MONTHS = _words(
    "january february march april june july august september october november december"
    " jan feb mar apr jun jul aug sep sept oct nov dec januar februar märz mai juni juli oktober"
    " dezember"
)
ROMAN_NUMERAL = re.compile(r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})")

SCALES = {
    **{word.casefold(): f"e{exponent}" for word, exponent in SCALE_WORDS.items()},
    **dict.fromkeys(_words("hundred hundreds hundert 百"), "e2"),
    **_singular("dozen"),
}
MEASURES = {
    **{word: str(unit) for word, unit in MEASURE_WORDS.items() if word.isalpha() or word == "%"},
    **{word: word for word in ("‰", "percentage", "basis")},
}
CURRENCIES = {
    name.casefold(): code
    for name, code in (CURRENCY_SIGNS | CURRENCY_NAMES).items()
    if name.isalpha() or len(name) == 1
}
UNITS = _singular(
    "minute hour day week month year decade point pound ton tonne gram kilogram milligram ounce"
    " metre meter kilometre kilometer mile foot feet inch inches yard acre hectare litre liter"
    " gallon barrel degree watt kilowatt megawatt gigawatt byte kilobyte megabyte gigabyte"
    " terabyte business calendar daily weekly monthly quarterly annually yearly annum"
)
CASED_UNIT = re.compile(r"[mM](?:Wh?|J|Hz|Pa|V)|[MGT][bB]")
"""A milliwatt is no megawatt, and a bit no byte."""
SIGNS = _words("− + ± < > ≤ ≥ △ ▲ minus negative")
SMALL_WORDS = _words(
    "a an and are as at but by for had has if in is it its new of on or our the to was we"
    " und der die das"
)
"""After a number, any other word as short as these is taken for its unit."""
