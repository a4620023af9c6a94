"""How axes, grids and legends look on a light and on a dark page."""

from functools import cache

from bokeh.themes import Theme

from paretoscope.drawing.styles import FONT, ink


@cache
def plot_theme(dark: bool) -> Theme:
    def text(part: str, size: str, colour: str = ink(dark)) -> dict[str, object]:
        style = {"color": colour, "font": FONT, "font_size": size, "font_style": "normal"}
        return {f"{part}_text_{name}": value for name, value in style.items()}

    muted = "#a6aab1" if dark else "#646974"
    bare = {"axis_line_alpha": 0, "major_tick_line_alpha": 0, "minor_tick_line_alpha": 0}
    styles = {
        "Axis": bare
        | text("major_label", "12px", muted)
        | text("axis_label", "13px")
        | {"axis_label_standoff": 12},
        "Grid": {"grid_line_color": ink(dark), "grid_line_alpha": 0.1},
        "Legend": text("label", "12px") | {"background_fill_alpha": 0, "border_line_alpha": 0},
        "Plot": {"background_fill_alpha": 0, "border_fill_alpha": 0, "outline_line_alpha": 0},
    }
    return Theme(json={"attrs": styles})
