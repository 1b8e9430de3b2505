"""Whether two pictures of a page show the same print."""

from __future__ import annotations

import io

from PIL import Image, ImageChops, ImageFilter

_TOLERANCE = 28
"""Of 255, in the mean of any 3 × 3 pixels. docs/packs.md says what lies on either side of it."""


def unlike_area(first: Image.Image, second: Image.Image) -> tuple[int, int, int, int] | None:
    """The pixels within which they differ by more than two renderers would."""
    # Versions of a renderer smooth an edge differently, but put the same ink in each place.
    means = [picture.filter(ImageFilter.BoxBlur(1)) for picture in (first, second)]
    apart = ImageChops.difference(*means)
    return apart.point(lambda level: 255 if level > _TOLERANCE else 0).getbbox()


def difference(stored_png: bytes, drawn_png: bytes, *, captioned: bool = False) -> str | None:
    """What is amiss, or None. With `captioned`, only the stored picture ends in a caption."""
    drawn: Image.Image = Image.open(io.BytesIO(drawn_png))
    try:
        stored: Image.Image = Image.open(io.BytesIO(stored_png), formats=["PNG"])
        # Transparency or a second frame would show a reader something that is not compared.
        if stored.mode != "RGB" or stored.has_transparency_data or "loop" in stored.info:
            return "it is not a plain RGB picture"
        if captioned:
            above_caption = 0, 0, drawn.width, _last_inked_row(drawn)
            if stored.width == drawn.width:
                stored, drawn = stored.crop(above_caption), drawn.crop(above_caption)
        if stored.size != drawn.size:
            return "it is of another size"
        if stored.tobytes() == drawn.tobytes():
            return None
        box = unlike_area(stored, drawn)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return "it is not a readable PNG"
    return box and "it differs between pixels {},{} and {},{}".format(*box)


def _last_inked_row(picture: Image.Image) -> int:
    box = ImageChops.invert(picture).getbbox()
    return box[3] if box else picture.height
