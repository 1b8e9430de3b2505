"""Calculations that a memo spells out: "margin = ($1,306 / $11,503) * 100 = 11.35%"."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.tieout.values import OPERATIONS, Value

_SYMBOL = re.compile(
    r"(?P<equals>=|≈|\\approx\b|→)|(?P<open>[(\[{])|(?P<close>[)\]}])"
    r"|(?P<times>[*×·]|\\times\b|\\cdot\b|(?<![^\s)\d%])x(?![^\s(\d])|\bmultiplied by\b)"
    r"|(?P<over>[/÷]|\\div\b|\bdivided by\b)|(?P<power>\^)|(?P<plus>\+|\bplus\b)"
    r"|(?P<minus>(?<![^\W\d])[-–−]|[-–−](?![^\W\d])|\bminus\b|\bless\b(?! than))"
    r"|(?P<fraction>\\[dt]?frac\b)|(?P<layout>\\(?:text\w*|math\w+|left|right|quad|[^\w])|\$)"
    r"|(?P<stop>[;:]|,(?!\s?\d{4}\b))|(?P<word>\w[\w&'’.%-]*)"
)
_OPERATORS = {"times": "*", "over": "/", "power": "**", "plus": "+", "minus": "-"}
_SIGNS = {**_OPERATORS, "open": "(", "close": ")"}
_GIVES = re.compile(
    r"[\s,)]*(?:which |that |or )?"
    r"(?:is|was|gives|equals|yields|leaves|makes|results in|comes to|or)\b"
    r"[^\d;:]{0,40}"
)
_LABEL_AFTER = re.compile(r" ?\(([^\W\d][^()=]*)\)")
_LABEL_BEFORE = re.compile(
    r"(?:\A|[-+*/×÷=(.]|\b(?:less|minus|plus|by) ) ?((?:[\w&]+ ){1,5})(?<! is )(?<! then )\Z"
)
_SPACED = re.compile(r" \+ |[a-z\d] [-–−] [$€£]")
"""In brackets after a figure, "($5m - $3m)" is how that figure came about."""
_LONGEST_NOTE = 8
_MOST_SYMBOLS = 200


class _Symbol(NamedTuple):
    kind: str
    start: int
    end: int
    code: str = ""
    """What stands for it in Python's syntax."""


class Side(NamedTuple):
    """What stands between two equals signs. In `tree`, the name f3 is the figure with index 3."""

    tree: ast.expr
    start: int
    end: int
    words: dict[str, str] = {}  # noqa: RUF012
    """In a formula of words, what each name in `tree` stands for."""

    @property
    def figures(self) -> list[int]:
        return [] if self.words else [figure_index(leaf) for leaf in leaves(self.tree)]

    @property
    def is_result(self) -> bool:
        return not self.words and isinstance(self.tree, ast.Name)


class Equation(NamedTuple):
    name: str
    """The words before its first equals sign."""
    sides: list[Side]


def figure_index(leaf: ast.Name) -> int:
    return int(leaf.id[1:])


def leaves(tree: ast.expr) -> list[ast.Name]:
    """From left to right."""
    match tree:
        case ast.BinOp(left, _, right):
            return leaves(left) + leaves(right)
        case ast.UnaryOp(_, operand):
            return leaves(operand)
    return [tree] if isinstance(tree, ast.Name) else []


def matched(tree: ast.expr, earlier: ast.expr) -> Iterator[tuple[ast.Name, ast.expr]]:
    """Each leaf of a later step, with the part of an earlier one in whose place it stands."""
    if isinstance(tree, ast.Name):
        yield tree, earlier
    elif (
        isinstance(tree, ast.BinOp)
        and isinstance(earlier, ast.BinOp)
        and type(tree.op) is type(earlier.op)
    ):
        yield from matched(tree.left, earlier.left)
        yield from matched(tree.right, earlier.right)


def labels_of(text: str, figure: Figure, side: Side) -> list[str]:
    """The words on an operand, as in "$5 (sales) - capex of $2": after it, and before it."""
    after = _LABEL_AFTER.match(text, figure.end)
    before = _LABEL_BEFORE.search(text, max(figure.start - 60, 0), figure.start)
    # What opens the first operand of "Margin: 5 / 20" is the name of the result.
    is_inside = before and (before.start() >= side.start or "=" in text[side.end : side.end + 3])
    return [match[1] for match in (after, before if is_inside else None) if match]


def read_equations(
    text: str, figures: Sequence[Figure], numbers: Sequence[int | None]
) -> list[Equation]:
    """`numbers` has the index by which each figure is known, or None for a constant."""
    if not re.search(r"[=≈/÷×]|divided by|minus|plus|less|\d ?[-+*] ?[$\d]|illion [-+]", text):
        return []
    equations: list[Equation] = []
    symbols = list(_symbols(text, figures, numbers))
    if len(symbols) > _MOST_SYMBOLS:
        return []
    for clause in _split(symbols, "stop", only=";", text=text):
        parts = _split(clause, "equals")
        if len(parts) > 1:
            equations += _with_signs(text, parts)
        elif equation := _in_prose(text, clause):
            equations.append(equation)
    return equations


def _symbols(
    text: str, figures: Sequence[Figure], numbers: Sequence[int | None]
) -> Iterator[_Symbol]:
    done = 0
    for figure, number in zip(figures, numbers, strict=True):
        start, end = figure.start, figure.end
        yield from _marks(text, done, start)
        # The reader of figures takes the minus of "5 -3" and the brackets of "(5%)" for signs.
        follows_figure = bool(done) and not text[done:start].strip(" )")
        if follows_figure and text[start] in "-–−+":
            yield _Symbol("plus" if text[start] == "+" else "minus", start, start + 1)
        if number is not None:
            yield _Symbol("figure", start, end, f"f{number}")
        else:
            negative = figure.amount.sign is Sign.MINUS and not follows_figure
            yield _Symbol("figure", start, end, f"({'-' if negative else ''}{figure.size:f})")
        if text[end - 1] in "x×" and re.match(r" ?[\d($]", text[end : end + 2]):
            yield _Symbol("times", end - 1, end)
        done = end
    yield from _marks(text, done, len(text))


def _marks(text: str, start: int, end: int) -> Iterator[_Symbol]:
    for match in _SYMBOL.finditer(text, start, end):
        kind = match.lastgroup or ""
        if kind == "open" and text[max(match.start() - 1, 0) : match.end()] == "}{":
            yield _Symbol("over", match.start(), match.start())
        if kind == "word" and match[0].isdecimal() and len(match[0]) < 4:
            yield _Symbol("figure", *match.span(), str(int(match[0])))
        elif kind not in ("layout", "fraction"):
            yield _Symbol(kind, *match.span())


def _split(
    symbols: list[_Symbol], kind: str, *, only: str | None = None, text: str = ""
) -> list[list[_Symbol]]:
    parts: list[list[_Symbol]] = [[]]
    for symbol in symbols:
        if symbol.kind == kind and only in (None, text[symbol.start : symbol.end]):
            parts.append([])
        else:
            parts[-1].append(symbol)
    return parts


def _with_signs(text: str, parts: list[list[_Symbol]]) -> Iterator[Equation]:
    """The equations of a clause with equals signs. "A = 1, B = 2" holds two."""
    name, sides = _text_of(text, parts[0]), list[Side]()
    opening = _runs(parts[0])
    if opening and not opening[-1].is_result and opening[-1].figures:
        name = text[parts[0][0].start : opening[-1].start]
        sides.append(opening[-1])
    for index, part in enumerate(parts[1:], 2):
        runs = [run for run in _runs(part) if run.figures]
        if runs:
            sides.append(runs[0])
        elif formula := _in_words(text, part):
            sides.append(formula)
        rest = [symbol for symbol in _without_notes(part) if runs and symbol.start >= runs[0].end]
        if index < len(parts) and any(
            s.kind == "stop" or text[s.start : s.end] == "and" for s in rest
        ):
            yield Equation(name, sides)
            name, sides = _text_of(text, rest), [run for run in runs[1:][-1:] if not run.is_result]
    yield Equation(name, sides)


def _in_prose(text: str, symbols: list[_Symbol]) -> Equation | None:
    """As in "22% (7,207 / 32,765)" and "$5 divided by $2 gives 2.5"."""
    runs = [run for run in _runs(symbols) if run.figures]
    for first, second in pairwise(runs):
        between = text[first.end : second.start]
        bracketed = text[second.start] == "(" and len(between.split()) < 3
        if first.is_result and bracketed and _is_calculation(text, second, bracketed=True):
            return Equation(text[: first.start], [second, first])
        if second.is_result and _GIVES.fullmatch(between) and _is_calculation(text, first):
            return Equation(text[: first.start] + between, [first, second])
    return None


def _is_calculation(text: str, side: Side, *, bracketed: bool = False) -> bool:
    """A dash between two figures is more often a range than a minus."""
    words = text[side.start : side.end]
    spelled = re.search(r"[/÷×*^]|divided|minus|plus|less", words) or (
        bracketed and _SPACED.search(words)
    )
    return len(side.figures) > 1 and bool(spelled)


def _text_of(text: str, symbols: list[_Symbol]) -> str:
    return text[symbols[0].start : symbols[-1].end] if symbols else ""


def _runs(symbols: list[_Symbol]) -> list[Side]:
    """Each stretch of figures, operators and brackets that makes sense as arithmetic."""
    runs: list[list[_Symbol]] = [[]]
    for symbol in _without_notes(symbols):
        last = runs[-1][-1].kind if runs[-1] else ""
        if symbol.kind not in (*_SIGNS, "figure"):
            runs.append([])
        elif last in ("figure", "close") and symbol.kind in ("figure", "open"):
            runs.append([symbol])
        else:
            runs[-1].append(symbol)
    return list(filter(None, map(_parsed, runs)))


def _without_notes(symbols: list[_Symbol]) -> list[_Symbol]:
    """Without the words on an operand: "$5 million (net sales) + $3 million for FY2016"."""
    kept: list[_Symbol] = []
    for symbol in symbols:
        opened = next((n for n in reversed(range(len(kept))) if kept[n].kind != "word"), None)
        if symbol.kind == "close" and opened is not None and kept[opened].kind == "open":
            del kept[opened:]
        else:
            kept.append(symbol)
    result: list[_Symbol] = []
    at = 0
    while at < len(kept):
        end = next((n for n in range(at, len(kept)) if kept[n].kind != "word"), len(kept))
        if end == at:
            result.append(kept[at])
            at += 1
            continue
        before = result[-1].kind if result else ""
        after = kept[end].kind if end < len(kept) else ""
        trails = before == "figure" and (after in _OPERATORS or after == "close")
        leads = before in (*_OPERATORS, "open") and after in ("figure", "open")
        if end - at > _LONGEST_NOTE or not (trails or leads):
            result.append(kept[at])
        at = end
    return result


def _parsed(run: list[_Symbol], words: dict[str, str] | None = None) -> Side | None:
    while run:
        depth = sum((symbol.kind == "open") - (symbol.kind == "close") for symbol in run)
        if run[0].kind in (*_OPERATORS, "close") or (depth > 0 and run[0].kind == "open"):
            run = run[1:]
        elif run[-1].kind in (*_OPERATORS, "open") or (depth < 0 and run[-1].kind == "close"):
            run = run[:-1]
        else:
            break
    try:
        code = " ".join(symbol.code or _SIGNS[symbol.kind] for symbol in run)
        tree = ast.parse(code, mode="eval").body
    except SyntaxError:
        return None
    if any(isinstance(node, ast.Call | ast.Tuple) for node in ast.walk(tree)):
        return None
    return Side(_without_hundred(tree), run[0].start, run[-1].end, words or {})


def _without_hundred(tree: ast.expr) -> ast.expr:
    """Multiplying by 100 only turns a ratio into the percentage that it is."""
    match tree:
        case ast.BinOp(ratio, ast.Mult(), ast.Constant(100)) | ast.BinOp(
            ast.Constant(100), ast.Mult(), ratio
        ):
            return ratio
    return tree


def _in_words(text: str, symbols: list[_Symbol]) -> Side | None:
    """A formula such as "Net income / Average total assets"."""
    run: list[_Symbol] = []
    words: dict[str, str] = {}
    for symbol in symbols:
        if symbol.kind not in ("word", "stop"):
            run.append(symbol)
        elif run and run[-1].code in words:
            words[run[-1].code] = text[run[-1].start : symbol.end]
        else:
            run.append(_Symbol("figure", symbol.start, symbol.end, f"w{len(words)}"))
            words[run[-1].code] = text[symbol.start : symbol.end]
    side = _parsed(run, words) if words else None
    return side if side and isinstance(side.tree, ast.BinOp) else None


def evaluated(tree: ast.expr, operand: Callable[[str], Value | None]) -> Value | None:
    """None if an operand is not known, or a divisor is nil."""
    match tree:
        case ast.Name(name):
            return operand(name)
        case ast.Constant(int(number) | float(number)):
            return Value.constant(Decimal(str(number)))
        case ast.UnaryOp(sign, inner):
            value = evaluated(inner, operand)
            return value.negated() if value and isinstance(sign, ast.USub) else value
        case ast.BinOp(left, operator, right):
            one, other = evaluated(left, operand), evaluated(right, operand)
            with suppress(ArithmeticError):
                return one and other and OPERATIONS[type(operator)](one, other)
    return None
