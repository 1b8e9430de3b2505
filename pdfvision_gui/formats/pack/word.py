"""The Word original of a memo, with a comment at each claim."""

from __future__ import annotations

import io
from typing import Any, NamedTuple

from docx.document import Document
from docx.oxml.ns import qn

from pdfvision_gui.formats.memos.word import WordMemo
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.manifest import PROGRAM, Manifest
from pdfvision_gui.formats.pack.memo_layout import placed_claims

_ANCHORS = "commentRangeStart", "commentRangeEnd", "commentReference"
_HIDDEN_RUNS = ".//w:r[w:rPr/w:vanish[not(@w:val) or @w:val='1' or @w:val='true' or @w:val='on']]"


class WordContents(NamedTuple):
    text: str
    comments: list[tuple[str, str]]
    """Ours: the words that each is attached to, and what it says."""


def commented(original: bytes, manifest: Manifest) -> bytes:
    """`original` has the text of the manifest's memo. Other people's comments stay."""
    word = WordMemo(original)
    document = word.document
    _remove_our_comments(document)
    for run in document.element.xpath(_HIDDEN_RUNS):
        run.getparent().remove(run)
    placed = list(placed_claims(word.memo, manifest.claims))
    # Runs are split as they are asked for, so only the second round gives them as they stay.
    for span, _ in placed:
        word.runs(span)
    for span, packed in placed:
        if runs := word.runs(span):
            document.add_comment(runs, wording.comment(packed), PROGRAM, initials="PV")
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def word_contents(data: bytes) -> WordContents:
    word = WordMemo(data)
    ours = {str(c.comment_id): c.text for c in word.document.comments if c.author == PROGRAM}
    words = dict.fromkeys(ours, "")
    open_ids: set[str] = set()
    start, end, text = qn("w:commentRangeStart"), qn("w:commentRangeEnd"), qn("w:t")
    for element in word.document.element.iter(start, end, text):
        if element.tag == text:
            for key in open_ids & words.keys():
                words[key] += element.text or ""
        else:
            open_ids ^= {element.get(qn("w:id"))}
    return WordContents(word.memo.text, [(words[key], said) for key, said in ours.items()])


def _remove_our_comments(document: Document) -> None:
    """The next draft is often written in the copy from the last pack."""
    ours: dict[str, Any] = {
        str(c.comment_id): c._comment_elm for c in document.comments if c.author == PROGRAM
    }
    anchors = document.element.iter(*(qn(f"w:{name}") for name in _ANCHORS))
    for element in [*ours.values(), *(a for a in anchors if a.get(qn("w:id")) in ours)]:
        element.getparent().remove(element)
