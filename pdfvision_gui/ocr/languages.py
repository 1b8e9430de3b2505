"""Tell the language of a scan that was read in another.

Tesseract reads French as English with confidence, and loses its accents. The small words survive.
Language detectors need long, clean text, and name languages by other codes than Tesseract's.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

_FEWEST_SMALL_WORDS = 3
_LEAST_SHARE = 0.08


class Language(NamedTuple):
    code: str
    name: str
    small_words: str
    """Common ones without accents, and none that English has too."""


_LANGUAGES = (
    Language("eng", "English", "the of and to is that for with was by this are from have not"),
    Language("fra", "French", "le la les de des du un une et est que qui dans pour sur au aux pas"),
    Language("deu", "German", "der die das und ist nicht von mit den dem des ein eine zu im auf"),
    Language("spa", "Spanish", "el la los las de del que y en un una por con para es se al su"),
    Language("ita", "Italian", "il la le di del della che e un una con non sono nel gli dei alla"),
    Language("por", "Portuguese", "o os de da das dos que e em um uma com para foi na ao pelo"),
    Language("nld", "Dutch", "de het een van en dat niet op te met voor zijn aan door wordt"),
    Language("swe", "Swedish", "och att det som en av med till den har inte ett om kan ska"),
    Language("dan", "Danish", "og det som en af med til den har ikke et der er blev skal"),
    Language("nor", "Norwegian", "og det som en av med til den har ikke et er ble skal fra"),
    Language("fin", "Finnish", "ja ei oli se kun ovat tai joka mutta kuin sen mukaan ole"),
    Language("pol", "Polish", "w z na nie jest oraz przez dla od po jak lub ze roku"),
    Language("ces", "Czech", "se na je v z ve pro jako ale nebo jsou byl od po ze"),
    Language("ron", "Romanian", "de la cu pe din este pentru un o nu sau fost sunt prin"),
    Language("hun", "Hungarian", "az hogy nem egy meg volt vagy csak szerint mint ez"),
    Language("tur", "Turkish", "ve bir bu ile olarak olan daha gibi kadar sonra veya"),
)


def unasked_language(words: Iterable[str], asked: str) -> Language | None:
    """The language of `words`, if it is clearly none of those `asked` for, as in `eng+deu`."""
    plain = [word.strip(".,;:()").lower() for word in words if word[:1].isalpha()]

    def score(language: Language) -> int:
        small = set(language.small_words.split())
        found = [word for word in plain if word in small]
        return len(found) if len(set(found)) >= _FEWEST_SMALL_WORDS else 0

    known = [language for language in _LANGUAGES if language.code in asked.split("+")]
    others = (language for language in _LANGUAGES if language not in known)
    likest = max(others, key=score, default=None)
    # Every model in Latin script reads English, which has no accents to lose.
    if not (known and likest) or likest.code == "eng":
        return None
    is_clear = score(likest) > max(_LEAST_SHARE * len(plain), *map(score, known))
    return likest if is_clear else None
