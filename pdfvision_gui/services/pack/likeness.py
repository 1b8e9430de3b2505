"""Whether a picture in a pack is the one that its source gives now."""

from __future__ import annotations

import io

from PIL import Image, ImageChops, ImageFilter

_TOLERANCE = 28
"""Of 255, in the mean of any 3 × 3 pixels. docs/packs.md says what lies on either side of it."""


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
        # Versions of a renderer smooth an edge differently, but put the same ink in each place.
        means = [picture.filter(ImageFilter.BoxBlur(1)) for picture in (stored, drawn)]
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return "it is not a readable PNG"
    apart = ImageChops.difference(*means).point(lambda level: 255 * (level > _TOLERANCE))
    if box := apart.getbbox():
        return "it differs between pixels {},{} and {},{}".format(*box)
    return None


def _last_inked_row(picture: Image.Image) -> int:
    box = ImageChops.invert(picture).getbbox()
    return box[3] if box else picture.height
