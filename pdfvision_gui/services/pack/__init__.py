"""Evidence packs: a folder that shows claims with their evidence, and can be verified."""

from pdfvision_gui.formats.pack.manifest import InvalidPack
from pdfvision_gui.services.pack.reading import (
    is_pack,
    read_pack,
    read_pack_memo,
    read_pack_sources,
)
from pdfvision_gui.services.pack.writing import write_pack
from pdfvision_gui.store.files import require_free

__all__ = [
    "InvalidPack",
    "is_pack",
    "read_pack",
    "read_pack_memo",
    "read_pack_sources",
    "require_free",
    "write_pack",
]
