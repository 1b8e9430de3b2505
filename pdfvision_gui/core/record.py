"""The base of every record that is stored, cached or sent to a worker."""

from msgspec import Struct


class Record(Struct, frozen=True, rename="camel", omit_defaults=True):
    """Immutable; change one with `msgspec.structs.replace`.

    Casebooks and packs hold records as JSON. A new field needs a default, and a renamed one a
    migration.
    """
