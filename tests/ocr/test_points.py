import numpy as np
import pytest

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ocr.points import with_lost_point
from pdfvision_gui.ocr.words import Word


@pytest.mark.parametrize(
    ("read", "small_mark", "mended"),
    [
        ("41", (22, 26, 26, 30), "4.1"),
        ("41%", (22, 26, 26, 30), "4.1%"),
        ("41", (22, 26, 26, 36), "4,1"),
        ("41", (22, 10, 26, 14), "41"),
        ("41", (23, 29, 24, 30), "41"),
        ("415", (22, 26, 26, 30), "415"),
    ],
    ids=["point", "percent", "comma", "raised speck", "dust", "digits that touch"],
)
def test_a_point_between_two_digits_is_put_back(read, small_mark, mended):
    marks = np.array([(0, 0, 18, 30), small_mark, (30, 0, 48, 30)])
    place = Box(0, -8, 48, 40)

    assert with_lost_point(Word(read, place, 96), place, marks).text == mended
