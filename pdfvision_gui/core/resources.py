"""Where the bundled files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def resource_path(*parts: str) -> Path:
    """A file under `resources/`: inside the package when installed, beside it in a checkout."""
    packaged = _PACKAGE / "resources"
    return (packaged if packaged.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)
