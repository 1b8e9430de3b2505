"""Load the vocabulary: ours, and then the user's own."""

from __future__ import annotations

import hashlib
from functools import lru_cache
from pathlib import Path

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.core.tieout.vocabulary import InvalidVocabulary, Vocabulary, VocabularyFile
from pdfvision_gui.store.settings import settings_path

_BUNDLED = ("words.toml", "metrics.toml")


def user_vocabulary_path() -> Path:
    return settings_path().with_name("vocabulary.toml")


def load_vocabulary() -> tuple[Vocabulary, str]:
    """The vocabulary as its files are now, and a key for whatever is cached on the basis of it."""
    path = user_vocabulary_path()
    try:
        own = path.read_bytes()
    except FileNotFoundError:
        own = b""
    except OSError as error:
        raise InvalidVocabulary(
            f"{path} cannot be read: {error.strerror}.", "Make it readable, or remove it."
        ) from None
    return _loaded(own, str(path))


@lru_cache(maxsize=1)
def _loaded(own: bytes, own_name: str) -> tuple[Vocabulary, str]:
    texts = {name: resource_path("vocabulary", name).read_bytes() for name in _BUNDLED}
    texts[own_name] = own
    vocabulary = Vocabulary(VocabularyFile.parse(text, name) for name, text in texts.items())
    return vocabulary, hashlib.sha256(b"".join(texts.values())).hexdigest()[:16]
