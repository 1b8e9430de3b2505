"""What a memo asserts with one figure."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.tieout.outline import MemoSentence
from pdfvision_gui.core.tieout.subjects import NO_TERMS, Subject, Terms
from pdfvision_gui.core.tieout.timing import Timing
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.wording import Wording


@dataclass(eq=False, slots=True)
class Assertion:
    figure: Figure
    kind: Kind
    span: Span
    sentence: MemoSentence
    wording: Wording
    timing: Timing
    follows: Assertion | None = None
    """The figure from which it has its subject."""
    neighbours: Sequence[Assertion] = ()
    """The figures of its sentence, or of its row, itself among them."""
    recent: Sequence[Assertion] = ()
    """The figures of the sentences just before, the nearest first."""
    calculation: ast.expr | None = None
    """How the memo says that it is calculated. The name f3 stands for the memo's figure 3."""
    defined: bool = False
    """The memo gives that calculation in words too, so it is the writer's own definition."""
    is_operand: bool = False
    terms: Terms = NO_TERMS
    """The words of its sentence and of its lead."""
    discussed: Terms = NO_TERMS
    """The segments that have been named since the last heading."""
    repeats: Assertion | None = None
    """An earlier figure with the same digits."""

    @property
    def subject(self) -> Subject:
        return self.wording.subject

    @property
    def text(self) -> str:
        return " ".join(self.sentence.text[self.figure.start : self.figure.end].split())
