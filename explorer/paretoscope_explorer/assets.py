"""The stylesheet, fonts, logo, templates and scripts."""

import base64
from functools import cache
from importlib.resources import files
from pathlib import Path

_CHECKOUT = Path(__file__).parents[2]
# An editable install holds a copy of the assets that goes stale, so a checkout's own come first.
ASSETS = _CHECKOUT / "assets" if (_CHECKOUT / "explorer/main.py").exists() else files("paretoscope_assets")


@cache
def asset(name: str) -> str:
    return ASSETS.joinpath(name).read_text("utf-8")


@cache
def stylesheet() -> str:
    """The shared styles, and then those of each part of the page."""
    parts = sorted(f"styles/{file.name}" for file in ASSETS.joinpath("styles").iterdir())
    return "\n".join(map(asset, ["style.css", *(name for name in parts if name.endswith(".css"))]))


@cache
def data_url(name: str, media_type: str) -> str:
    """A file to put in the page itself, since `panel serve` gives an app no folder of static files."""
    return f"data:{media_type};base64,{base64.b64encode(ASSETS.joinpath(name).read_bytes()).decode()}"
