"""Lets notebooks draw the objects of this layer, though the drawing code lives a layer above it."""

from functools import singledispatch


@singledispatch
def picture(subject: object) -> str | None:
    """SVG of `subject`. `halma.formats.svg` registers the types that it can draw."""
    return None


class Pictured:
    def _repr_svg_(self) -> str | None:
        return picture(self)
