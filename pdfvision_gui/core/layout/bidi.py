"""Turn Hebrew and Arabic from the order on the page into the order in which they are typed."""

import re
import unicodedata

from pdfvision_gui.core.text.layer import Glyph

_MIRRORED = dict(zip("()[]{}<>«»", ")(][}{><»«", strict=True))
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "1", "AN": "1", "ES": "-", "CS": ",", "ET": "%"}
_NUMBER = r"%*1+(?:[-,]1+)*%*"
# Left to right inside a right-to-left line: numbers, and Latin words with what follows them.
_LATIN = re.compile(rf"(?:{_NUMBER})?L(?:[^R]*[L1])?%*|{_NUMBER}")
_HEBREW_OR_ARABIC = re.compile(r"R(?:[^L]*R)?")


def logical_order(glyphs: list[Glyph], *, right_to_left: bool) -> list[Glyph]:
    """`glyphs` stand from left to right, a mark after its letter. The flag is the line's own."""
    clusters: list[list[Glyph]] = []
    for glyph in glyphs:
        if clusters and unicodedata.category(glyph[0]) == "Mn":
            clusters[-1].append(glyph)
        else:
            clusters.append([glyph])
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(c[0][0]), " ") for c in clusters)
    backward = (
        [(0, len(kinds))]
        if right_to_left
        else [match.span() for match in _HEBREW_OR_ARABIC.finditer(kinds)]
    )
    for start, end in backward:
        clusters[start:end] = _reversed(clusters[start:end], kinds[start:end])
    return [glyph for cluster in clusters for glyph in cluster]


def _reversed(clusters: list[list[Glyph]], kinds: str) -> list[list[Glyph]]:
    forward: set[int] = set()
    for match in _LATIN.finditer(kinds):
        start, end = match.span()
        # After Arabic letters, a percent sign that is typed after its number shows on its left.
        start += clusters[start][0][0] in "%٪"
        clusters[start:end] = clusters[start:end][::-1]
        forward.update(range(start, end))
    brackets = [i for i, c in enumerate(clusters) if c[0][0] in _MIRRORED and i not in forward]
    if _named_by_shape("".join(cluster[0][0] for cluster in clusters), brackets):
        for index in brackets:
            bracket, *rest = clusters[index]
            clusters[index] = [(_MIRRORED[bracket[0]], *bracket[1:]), *rest]
    return clusters[::-1]


def _named_by_shape(line: str, brackets: list[int]) -> bool:
    """Most files name a bracket by its shape, but some by its meaning. It hugs what it holds."""
    votes = 0
    for index in brackets:
        left, right = (line[max(at, 0) : at + 1].strip(" .,،:;") for at in (index - 1, index + 1))
        votes += (bool(right) - bool(left)) * (1 if line[index] in "([{<«" else -1)
    read = "".join(line[index] for index in reversed(brackets))
    return votes > 0 if votes else not re.match(r"\(.*\)$|\[.*\]$|«.*»$", read)
