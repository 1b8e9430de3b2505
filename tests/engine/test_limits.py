from pathlib import Path

import pytest

from pdfvision_gui.core import limits

MANUAL = Path(__file__).parents[2] / "docs/limits.md"


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_manual_states_every_limit(name):
    value = getattr(limits, name)
    if "BYTES" in name:
        stated = f"{value // 10**6:,} MB"
    else:
        stated = f"{value:,.0f} s" if "SECONDS" in name else f"{value:,.0f}"

    assert f" {stated} " in MANUAL.read_text("utf-8")
