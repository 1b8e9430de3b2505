"""Evidence packs: a folder that shows claims with their evidence, and can be verified."""

from pdfvision_gui.formats.pack.manifest import InvalidPack
from pdfvision_gui.services.pack.reading import is_pack, read_pack
from pdfvision_gui.services.pack.verifying import Verification, verify_pack
from pdfvision_gui.services.pack.writing import require_free, write_pack

__all__ = [
    "InvalidPack",
    "Verification",
    "is_pack",
    "read_pack",
    "require_free",
    "verify_pack",
    "write_pack",
]
