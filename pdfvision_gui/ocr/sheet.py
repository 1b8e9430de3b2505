"""A picture of part of a page that remembers where it lies, however it is turned."""

from __future__ import annotations

from typing import NamedTuple

from PIL import Image, ImageChops

from pdfvision_gui.core.geometry import Box


class Sheet(NamedTuple):
    """Grey pixels whose rows run `angle` degrees clockwise from the unrotated page's x axis."""

    image: Image.Image
    frame: Box
    """What the image shows, in the upright frame of `angle`."""
    angle: float
    dpi: float

    @property
    def scale(self) -> float:
        """Pixels for each page-view unit."""
        return self.image.width / self.frame.width

    def turned(self, degrees: float) -> Sheet:
        """The sheet on which text that here runs `degrees` clockwise stands upright."""
        if not degrees % 360:
            return self
        image = self.image.rotate(degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=255)
        return Sheet(image, self.frame.turned(-degrees), (self.angle + degrees) % 360, self.dpi)

    def trimmed(self) -> Sheet:
        """Without the blank paper around the ink, which Tesseract would spend time on."""
        whole = Box(0, 0, *self.image.size)
        inked = Box(*(ImageChops.invert(self.image).getbbox() or whole))
        kept = inked.padded(round(self.dpi / 10)).clamped(whole)
        return self._replace(image=self.image.crop(kept), frame=self.to_frame(kept))

    def to_frame(self, pixels: Box) -> Box:
        return pixels.scaled(1 / self.scale).moved(self.frame.left, self.frame.top)

    def to_pixels(self, frame: Box) -> Box:
        return frame.moved(-self.frame.left, -self.frame.top).scaled(self.scale)
