"""The names of metrics and the words around a figure, and how a text is cut into them."""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import asdict, replace
from Stemmer import Stemmer

from pdfvision_gui.core.errors import InvalidArgument

_WORD = re.compile(
    r"(?:[A-Za-z]\.){2,}"
    # "Com- puting" was broken at the end of a line, but "short- and long-term" was not.
    r"|[^\W_]+(?:(?:['’]|\.(?=\d)|(?<=[a-z])- (?!and\b|or\b|to\b)(?=[a-z]))[^\W_]+)*|\S"
)
_CHOICE = re.compile(r"\(([^()]*)\)")
_POSSESSIVE = ("'s", "’s")
# "Sale" and "asset" say something else than "sales" and "assets".
_ALWAYS_PLURAL = frozenset({"sales", "assets", "acquisitions", "proceeds", "series"})
_PARTICLES = ("up", "down", "off", "through")
_FORMULA_FUNCTIONS = ("average", "prior", "optional")
_FORMULA_NODES = (ast.Expression, ast.BinOp, ast.operator, ast.Constant, ast.Call, ast.Load)


class InvalidVocabulary(InvalidArgument):
    code = "invalid_vocabulary"


class Role(StrEnum):
    """What a token does in its sentence. Those from `UP` on are the keys of `[cues]`."""

    WORD = "word"
    METRIC = "metric"
    VERB = "verb"
    """Implies a metric, as "employs" does."""
    ACTION = "action"
    """Any other verb, which says little of the subject: "ballooned", "translates"."""
    BASIS = "basis"
    SEGMENT = "segment"
    """The name of a segment, product or region of the source."""
    FIGURE = "figure"
    PERIOD = "period"
    MARK = "mark"
    UP = "up"
    DOWN = "down"
    CHANGE = "change"
    IMPROVES = "improves"
    WORSENS = "worsens"
    MORE = "more"
    LESS = "less"
    BEATS = "beats"
    TRAILS = "trails"
    CAGR = "cagr"
    VERSUS = "versus"
    FROM = "from"
    TO = "to"
    BY = "by"
    OF = "of"
    IN = "in"
    AND = "and"
    OR = "or"
    PLUS = "plus"
    MINUS = "minus"
    TOGETHER = "together"
    RESPECTIVELY = "respectively"
    SHARE = "share"
    AS_SHARE = "as_share"
    OF_WHICH = "of_which"
    COVERS = "covers"
    PER_SHARE = "per_share"
    PER = "per"
    TOTAL = "total"
    REPORTED = "reported"
    PRONOUN = "pronoun"
    CLAUSE = "clause"
    RELATIVE = "relative"
    ASIDE = "aside"
    EXCLUDING = "excluding"
    NEGATION = "negation"
    OUTSIDE = "outside"
    PART = "part"
    COMPANY = "company"
    FILLER = "filler"


class RoleToken(NamedTuple):
    start: int
    end: int
    role: Role
    name: str
    """A metric's or basis's key, a word's stem, or the mark itself."""
    text: str


class Metric(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    names: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    alone: tuple[str, ...] = ()
    unit: Literal["money", "percent", "per_share", "count", "ratio", "days"] = "money"
    balance: bool = False
    """It stands at a date, and is not earned or spent over a period."""
    signed: bool = False
    """Its sign says gain or loss. Costs and outflows are printed with either sign."""
    vague: bool = False
    """Its names are loose words for the metrics in `also`."""
    growth: bool = False
    """Its percentages are changes already, as those of comparable sales are."""
    lower_is_better: bool = False
    """It "improves" when it falls."""
    per_share: str | None = None
    """The metric that it becomes when its figure is "a share"."""
    also: tuple[str, ...] = ()
    formulas: tuple[str, ...] = ()


class VocabularyFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    metrics: dict[str, Metric] = {}
    bases: dict[str, tuple[str, ...]] = {}
    synonyms: dict[str, tuple[str, ...]] = {}
    cues: dict[Role, tuple[str, ...]] = {}
    negative: tuple[str, ...] = ()
    """Words that make a signed metric negative, also as part of its name."""
    general: tuple[str, ...] = ()
    """Words that are never part of the name of a segment."""

    @classmethod
    def parse(cls, toml: bytes, name: str) -> VocabularyFile:
        try:
            return msgspec.toml.decode(toml.decode("utf-8-sig"), type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InvalidVocabulary(
                f"{name} cannot be read as a vocabulary: {error}.",
                "Correct it as docs/memos.md shows and save it as UTF-8, or remove it.",
            ) from None


class Vocabulary:
    """Later files add to earlier ones, and win where they give a name another meaning."""

    def __init__(self, files: Iterable[VocabularyFile]) -> None:
        self.metrics: dict[str, Metric] = {}
        self._phrases: dict[str, Any] = {}
        """A tree of words. The key "" of a node holds what the words so far mean."""
        self.negative_words: set[str] = set()
        self.general_words: set[str] = set()
        self.synonyms: set[str] = set()
        self.named_alone: dict[str, str] = {}
        """The metric that a stem names if no other word goes with it."""
        for file in files:
            self.general_words.update(stem(_key(word)) for word in file.general)
            self.negative_words.update(file.negative)
            for role, names in file.cues.items():
                self._learn(names, role, role.value)
            for key, names in file.synonyms.items():
                self._learn(names, Role.WORD, stem(key))
                self.synonyms.add(stem(key))
            for key, names in file.bases.items():
                self._learn(names, Role.BASIS, key)
            for key, metric in file.metrics.items():
                self._learn(metric.verbs, Role.VERB, key)
                self._learn(metric.names, Role.METRIC, key)
                self.named_alone.update(dict.fromkeys(map(stem, metric.alone), key))
                self.metrics[key] = _extended(self.metrics.get(key), metric)
        self.formulas = {key: self._parsed(key) for key in self.metrics}
        self._vague_for: dict[str, list[str]] = {}
        for key, metric in self.metrics.items():
            for meant in metric.also if metric.vague else ():
                self._vague_for.setdefault(meant, []).append(key)
        self._ratios = {
            metric.formulas[0]: key
            for key, metric in reversed(self.metrics.items())
            if metric.formulas
        }

    def ratio(self, numerator: str, denominator: str) -> str | None:
        """The metric that is the one divided by the other."""
        return self._ratios.get(f"{numerator} / {denominator}")

    def family(self, key: str) -> tuple[str, ...]:
        """The metric, and those that writers also mean by its names, the likeliest first."""
        return key, *self.metrics[key].also

    def better_way(self, key: str | None) -> int:
        """1 if the metric improves by rising, -1 if by falling, and 0 if that depends."""
        metric = self.metrics.get(key or "")
        if metric is None or metric.lower_is_better:
            return -1 if metric else 0
        rises = metric.signed or metric.growth or key in ("revenue", "margin", "volume")
        return 1 if rises else 0

    def operands(self, key: str) -> list[str]:
        """The metrics that its formulas are made of."""
        nodes = (node for formula in self.formulas.get(key, ()) for node in ast.walk(formula))
        names = (node.id for node in nodes if isinstance(node, ast.Name))
        return list(dict.fromkeys(name for name in names if name in self.metrics))

    def loosely_meaning(self, keys: Iterable[str]) -> list[str]:
        """The vague metrics whose names may also mean one of these."""
        return [vague for key in keys for vague in self._vague_for.get(key, ())]

    def is_in_name(self, word: str, key: str) -> bool:
        """Whether a stem is part of some name of the metric, as "stock" is of buybacks."""
        return any(word in spelled(name) for name in self.metrics[key].names)

    def tokens(self, text: str) -> list[RoleToken]:
        """`text` as the longest known names, single other words, and marks."""
        words = [word for word in _WORD.finditer(text) if not _is_hyphen(word)]
        keys = [_key(word[0]) for word in words]
        tokens: list[RoleToken] = []
        at = 0
        while at < len(words):
            last, meaning = self._longest(keys, at)
            start, end = words[at].start(), words[last].end()
            ends_compound = at == last and text[start - 1 : start] == "-" and tokens
            if ends_compound and keys[at] in _PARTICLES and tokens[-1].end == start - 1:
                meaning = Role.FILLER, keys[at]  # A "write-down" or a "step-up" is no change.
            elif meaning is None and keys[at] == "the":
                meaning = Role.FILLER, "the"
            elif meaning is None:
                is_word = keys[at][0].isalnum()
                meaning = (Role.WORD, stem(keys[at])) if is_word else (Role.MARK, keys[at])
            tokens.append(RoleToken(start, end, *meaning, text[start:end]))
            at = last + 1
        return tokens

    def _longest(self, keys: list[str], first: int) -> tuple[int, tuple[Role, str] | None]:
        node, found = self._phrases, (first, None)
        for at in range(first, len(keys)):
            # "Provided by/(used in)" and "full- and part-time" leave stray marks in a name.
            if (
                at > first
                and keys[at] in (",", "the", "/", "-", "—", "’", "'")
                and keys[at] not in node
            ):
                continue
            if keys[at] not in node:
                break
            node = node[keys[at]]
            if "" in node:
                found = at, node[""]
        return found

    def _learn(self, names: Iterable[str], role: Role, key: str) -> None:
        for name in names:
            for spelling in _spellings(name):
                node = self._phrases
                for chunk in spelling.split():
                    for word in _keys(chunk):
                        node = node.setdefault(word, {})
                node[""] = role, key

    def _parsed(self, key: str) -> tuple[ast.expr, ...]:
        metric = self.metrics[key]
        remedy = "Use the keys of metrics, numbers, + - * /, average(), prior() and optional()."
        try:
            trees = [ast.parse(formula, mode="eval") for formula in metric.formulas]
        except SyntaxError as error:
            raise InvalidVocabulary(f"A formula of {key} is wrong: {error.msg}.", remedy) from None
        for name in filter(None, (*metric.also, metric.per_share)):
            if name not in self.metrics:
                raise InvalidVocabulary(f"{key} names the unknown metric {name}.", remedy)
        for node in (node for tree in trees for node in ast.walk(tree)):
            if not _belongs_in_formula(node, self.metrics):
                raise InvalidVocabulary(f"A formula of {key} holds {ast.unparse(node)}.", remedy)
        return tuple(tree.body for tree in trees)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """What "banking" and "bank" have in common."""
    # A stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=5_000)
def spelled(name: str) -> frozenset[str]:
    """The stems of the longer words in a name, whatever it means as a whole."""
    words = re.findall(r"[^\W\d]{4,}", name)
    return frozenset(stem(_key(word)) for word in words) - {"from", "with", "total"}


def _belongs_in_formula(node: ast.AST, metrics: Mapping[str, Metric]) -> bool:
    match node:
        case ast.Name(name):
            return name in metrics or name in _FORMULA_FUNCTIONS
        case ast.Call(ast.Name(name), [ast.Name()]):
            return name in _FORMULA_FUNCTIONS
        case ast.Constant(value):
            return isinstance(value, int | float)
        case ast.BinOp(op=operator):
            return isinstance(operator, ast.Add | ast.Sub | ast.Mult | ast.Div)
    return isinstance(node, _FORMULA_NODES) and not isinstance(node, ast.Call)


def _extended(known: Metric | None, more: Metric) -> Metric:
    if known is None:
        return more
    lists = {key: value for key, value in asdict(more).items() if isinstance(value, tuple)}
    return replace(known, **{key: getattr(known, key) + value for key, value in lists.items()})


def _spellings(name: str) -> Iterator[str]:
    """Each way to write "(net|) (sales|revenue)"."""
    choice = _CHOICE.search(name)
    if not choice:
        yield name
        return
    for option in choice[1].split("|"):
        yield from _spellings(name[: choice.start()] + option + name[choice.end() :])


def _is_hyphen(word: re.Match[str]) -> bool:
    """Joins two words, where a dash between spaces parts them."""
    if word[0] not in "-‐‑":
        return False
    text, at = word.string, word.start()
    return at > 0 and text[at - 1].isalnum() and text[at + 1 : at + 2].isalnum()


@lru_cache(maxsize=5_000)
def _keys(chunk: str) -> tuple[str, ...]:
    keys = (_key(word[0]) for word in _WORD.finditer(chunk) if not _is_hyphen(word))
    return tuple(key for key in keys if key not in (",", "the"))


@lru_cache(maxsize=50_000)
def _key(word: str) -> str:
    """A word without its case, plural or possessive."""
    if word in ("US", "UK"):
        return f"{word[0]}.{word[1]}.".lower()
    key = (
        unicodedata.normalize("NFKC", word)
        .lower()
        .replace("’", "'")
        .replace("- ", "")
        .removesuffix("'s")
    )
    if key == "&":
        return "and"
    if len(key) < 4 and not key[0].isdigit():
        return key
    if key in _ALWAYS_PLURAL or not key.endswith("s") or key.endswith(("ss", "us", "is")):
        return key
    if key.endswith("ies"):
        return key[:-3] + "y"
    return key[:-2] if key.endswith(("sses", "xes", "ches", "shes")) else key[:-1]


def is_possessive(token: RoleToken) -> bool:
    return token.text.endswith(_POSSESSIVE)
