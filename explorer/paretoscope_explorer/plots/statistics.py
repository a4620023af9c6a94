"""The still plots of the Compare algorithms tab, as Bokeh figures in the page's colours."""

from typing import Any

from bokeh import models
from bokeh.document import Document

from paretoscope.drawing.elements import Plot, holoviews, holoviews_lock
from paretoscope.drawing.styles import FONT, MUTED, ink
from paretoscope_explorer.plots.base import TRANSPARENT, Still, set_still


def on_page(name: str, plot: Plot, dark: bool, still: Still) -> models.Plot:
    """A transparent figure that fills its place, and is printed by `still`."""
    with holoviews_lock:
        # HoloViews would set its theme on whichever tab is being served just now.
        # Only in server mode does it take the document that it is given.
        figure: Any = (
            holoviews().renderer("bokeh").instance(mode="server").get_plot(plot, doc=Document()).state
        )
    figure.update(name=name, frame_width=None, frame_height=None, output_backend="canvas", **TRANSPARENT)
    figure.update(min_border=4, min_border_right=14)
    figure.tools = list(figure.hover)
    figure.toolbar.update(active_drag=None, active_scroll=None)
    figure.hover.limit = 3
    for grid in figure.grid:
        grid.update(grid_line_color=ink(dark), grid_line_alpha=0.08)
    for axis in figure.axis:
        axis.ticker.update(desired_num_ticks=5, num_minor_ticks=0)
        axis.formatter.update(power_limit_low=-6)
        axis.update(axis_line_alpha=0, major_tick_line_alpha=0, major_tick_out=0, axis_label_standoff=8)
        axis.update(
            major_label_text_color=MUTED, major_label_text_font=FONT, major_label_text_font_size="12px"
        )
        axis.update(
            axis_label_text_color=ink(dark), axis_label_text_font=FONT, axis_label_text_font_style="normal"
        )
    for legend in figure.legend:
        legend.update(
            label_text_color=ink(dark), label_text_font=FONT, label_text_font_size="12px", click_policy="none"
        )
        legend.update(background_fill_alpha=0, border_line_alpha=0, location="top_left", padding=0, margin=4)
        legend.update(glyph_width=14, glyph_height=14, label_height=14, spacing=3)
        legend.stylesheets = [".bk-label { font-size: 12px !important; }"]
    set_still(figure, still)
    return figure
