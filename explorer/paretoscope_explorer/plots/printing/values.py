"""The properties of a Bokeh glyph, as arrays in matplotlib's terms."""

import re
from typing import Any, cast

import numpy as np
from bokeh import models
from bokeh.core.property.vectorization import Field, Value
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from matplotlib.colors import Colormap, ListedColormap, Normalize, to_rgba
from numpy.typing import NDArray

from paretoscope.arrays import Floats
from paretoscope_explorer.plots.base import ink, paper

POINTS_PER_PIXEL = 0.75
_ON_WHITE = {ink(True): ink(False), paper(True): paper(False)}


def printed(colour: Any) -> tuple[float, float, float, float]:
    """Any of Bokeh's colours as RGBA, with the dark theme's ink and paper turned to the light one's."""
    if isinstance(colour, int | np.integer):
        colour = f"#{colour:08x}"
    elif isinstance(colour, str) and colour.startswith("rgb"):
        colour = tuple(map(float, re.findall(r"[\d.]+", colour)))
    if isinstance(colour, tuple):
        return to_rgba(
            (colour[0] / 255, colour[1] / 255, colour[2] / 255), colour[3] if len(colour) > 3 else 1
        )
    return to_rgba("none" if colour in (None, "transparent") else _ON_WHITE.get(colour, colour))


def font_size(size: str) -> float:
    """A CSS size in points."""
    return float(size[:-2]) * {"px": POINTS_PER_PIXEL, "pt": 1, "em": 10}[size[-2:]]


def colour_scale(mapper: models.ContinuousColorMapper) -> tuple[Colormap, Normalize]:
    colours = ListedColormap([printed(colour) for colour in mapper.palette])
    return colours.with_extremes(bad=printed(mapper.nan_color)), Normalize(mapper.low, mapper.high)


class Values:
    def __init__(self, renderer: GlyphRenderer) -> None:
        self.glyph = renderer.glyph
        self._data = dict(cast(models.ColumnDataSource, renderer.data_source).data)
        self.count = min(map(len, self._data.values()), default=1)

    def __getitem__(self, name: str) -> NDArray:
        """One value for each row, whether the property is a constant or names a column."""
        spec = self._spec(name)
        if isinstance(spec, Field):
            column = self._data[spec.field]
            return column if isinstance(column, np.ndarray) else np.fromiter(column, object, len(column))
        return np.fromiter([spec.value] * self.count, object, self.count)

    def _spec(self, name: str) -> Field | Value:
        spec = self.glyph.lookup(name).get_value(self.glyph)
        return spec if isinstance(spec, Field | Value) else Value(spec)

    def numbers(self, name: str) -> Floats:
        return self[name].astype(float)

    def colours(self, part: str, name: str | None = None) -> Floats:
        """RGBA rows for 'fill', 'line' or 'text'."""
        name = name or f"{part}_color"
        values, mapper = self[name], self._spec(name).transform
        if isinstance(mapper, models.ContinuousColorMapper):
            scale, norm = colour_scale(mapper)
            colours = scale(norm(np.ma.masked_invalid(values.astype(float))))
        else:
            listed = values.tolist()
            if isinstance(mapper, models.CategoricalColorMapper):
                palette = dict(zip(mapper.factors, mapper.palette, strict=False))
                listed = [palette.get(value, mapper.nan_color) for value in listed]
            known = {value: printed(value) for value in set(listed)}
            colours = np.array([known[value] for value in listed])
        colours[:, 3] *= np.nan_to_num(self[f"{part}_alpha"].astype(float)).clip(0, 1)
        return colours

    def points(self, name: str) -> Floats:
        """A size on screen, in typographic points."""
        return self.numbers(name) * POINTS_PER_PIXEL

    @property
    def dash(self) -> str:
        dashed = hasattr(self.glyph, "line_dash") and self["line_dash"][0] not in ([], (), "solid", "")
        return "--" if dashed else "-"
