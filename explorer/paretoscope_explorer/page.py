"""Puts the page of one browser tab together."""

import base64
import importlib
from functools import cache

import jinja2
import panel as pn
import panel_material_ui as pmui
from bokeh.document import Document
from bokeh.events import ConnectionLost
from bokeh.models import CustomJS
from panel_material_ui.base import BASE_TEMPLATE

from paretoscope.drawing.styles import ACCENT, ink, paper
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.writing.view import View
from paretoscope_explorer import server
from paretoscope_explorer.assets import asset, stylesheet
from paretoscope_explorer.components.html import Html, reveal, template
from paretoscope_explorer.runtime.clock import Clock
from paretoscope_explorer.state import TAB_MODULES, TABS, State, address
from paretoscope_explorer.state.built_ins import BuiltIn
from paretoscope_explorer.views import exporting, header, importing


def serve_page(own: Network | View | None = None) -> None:
    """Fill the session's document with this network or saved run, unless the address names another."""
    server.prepare()
    server.first_page_asked.set()
    document = pn.state.curdoc
    assert document is not None
    query = {name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()}
    lesson = query.get("lesson", "")
    state = State(dark=query.get("theme") == "dark", lesson=lesson, tab="Lessons" if lesson else "Explore")
    clock = Clock(document, state.frame, state.close)
    state.wake = clock.wake
    pn.state.onload(clock.start)
    document.on_session_destroyed(lambda _: state.close())
    _open(state, query, own)
    layout = _layout(state)
    state.frame()
    state.on(lambda: server.first_page_shown.set() if state.result else None, "result")
    layout.server_doc(document, title="Paretoscope", location=False)
    _dress(document)


def _open(state: State, query: dict[str, str], own: Network | View | None) -> None:
    built_in, settings, mistake = None, None, ""
    try:
        built_in, settings = address.parse(query)
    except InputError as error:
        mistake = f"The address was not understood. {error}"
    if not isinstance(own, View):
        state.open(built_in or own or BuiltIn(), settings)
    elif built_in is None:
        state.reopen(own)
    else:
        state.open(built_in, settings)
    state.complain(mistake)


def _layout(state: State) -> pmui.Column:
    toggle = pmui.ThemeToggle(value=state.dark, dark_theme=state.dark, margin=0)
    toggle.param.watch(lambda event: state.param.update(dark=bool(event.new)), "value")
    places = {name: pn.Column(sizing_mode="stretch_both", margin=0) for name in TABS}

    def show_tab() -> None:
        if not places[state.tab].objects:
            module = importlib.import_module(TAB_MODULES[state.tab])
            places[state.tab].append(module.build(state))
        for name, place in places.items():
            reveal(place, name == state.tab)

    show_tab()
    state.on(show_tab, "tab")
    page = Html(
        template("page", logo=asset("logo.svg"), tabs=len(TABS)),
        network=header.network_choice(state),
        importing=importing.build(state),
        settings=header.settings(state),
        exporting=exporting.build(state),
        theme=toggle,
        tabs=header.tabs(state),
        verdict=header.verdict(state),
        message=header.message(state),
        address=header.address(state),
        **{f"tab{number}": place for number, place in enumerate(places.values())},
    )
    page.sizing_mode = "stretch_both"
    themes = {"light": _material_theme(False), "dark": _material_theme(True)}
    return pmui.Column(page, sizing_mode="stretch_both", margin=0, theme_config=themes, dark_theme=state.dark)


def _material_theme(dark: bool) -> dict[str, object]:
    return {
        "palette": {
            "primary": {"main": "#91a7ff" if dark else ACCENT},
            "text": {"primary": ink(dark)},
            "background": {"default": "#11151c" if dark else "#f1f3f8", "paper": paper(dark)},
        },
        "typography": {"fontSize": 13, "button": {"textTransform": "none"}},
        "shape": {"borderRadius": 8},
    }


def _dress(document: Document) -> None:
    logo = base64.b64encode(asset("logo.svg").encode()).decode()
    document.template = _document_template()
    document.template_variables.update(
        is_page=True,
        stylesheet=stylesheet(),
        favicon=f"data:image/svg+xml;base64,{logo}",
        resources={"css": {}, "raw_css": [], "js": {}, "js_modules": {}},
    )
    document.config.update(reconnect_session=False, notify_connection_status=False)
    document.js_on_event(
        ConnectionLost, CustomJS(code='document.getElementById("connection-lost").hidden = false')
    )


@cache
def _document_template() -> jinja2.Template:
    source = asset("templates/document.html")
    return BASE_TEMPLATE.environment.from_string(source, globals={"material": BASE_TEMPLATE})
