"""Puts the page of one browser tab together."""

from collections.abc import Mapping
from functools import cache

import jinja2
import panel as pn
from bokeh.document import Document
from bokeh.events import ConnectionLost
from bokeh.models import CustomJS
from panel.viewable import Viewable, Viewer

from paretoscope.network.network import Network
from paretoscope.settings import make_settings
from paretoscope.writing.view import View
from paretoscope_explorer import server
from paretoscope_explorer.assets import asset, data_url, stylesheet
from paretoscope_explorer.components.html import Html, reveal, template
from paretoscope_explorer.plots.theme import plot_theme
from paretoscope_explorer.runtime.clock import Clock
from paretoscope_explorer.runtime.memory import release_soon
from paretoscope_explorer.state import State, Tab, address
from paretoscope_explorer.state.built_ins import OPENING
from paretoscope_explorer.state.playback import Playback
from paretoscope_explorer.state.workspace import Workspace
from paretoscope_explorer.views import exporting, header, importing, tab_module

FETCHING_MILLISECONDS = 70


class Explorer(Viewer):
    """The whole app, on this network or saved run unless the `query` of an address names another.

    Building one needs no server and changes nothing in the process. Served, it fills the page and keeps
    itself up to date; otherwise each `state.frame()` does.
    """

    def __init__(self, own: Network | View | None = None, query: Mapping[str, str] | None = None) -> None:
        super().__init__()
        query, self._is_attached = query or {}, False
        self.state = state = State(dark=query.get("theme") == "dark")
        self._open(own, link := address.parse(query))
        self._places = {tab: pn.Column(sizing_mode="stretch_both", margin=0) for tab in Tab}
        state.on(self._show_tab, "tab")
        self._page = Html(
            template("page", logo=asset("logo.svg"), tabs=self._places),
            network=header.NetworkChoice(state),
            importing=importing.Importer(state),
            settings=header.SettingsMenu(state),
            exporting=exporting.ExportMenu(state),
            theme=header.ThemeSwitch(state),
            tabs=header.TabBar(state),
            verdict=header.Status(state),
            vacancy=header.Vacancy(state, link.is_own),
            message=header.Message(state),
            address=header.Address(state),
            **{tab.name: place for tab, place in self._places.items()},
        ).stretched()
        state.frame()

    def __panel__(self) -> Viewable:
        document = pn.state.curdoc
        if document is not None and document.session_context and not self._is_attached:
            self._is_attached = True
            self._attach(document)
        return self._page

    def _open(self, own: Network | View | None, link: address.Link) -> None:
        state = self.state
        state.tab = link.tab
        if isinstance(own, View):
            state.served = Workspace.of(state.jobs, own)
        elif own is not None:
            state.served = Workspace(state.jobs, Playback.anew(state.jobs, make_settings()), network=own)
        if state.served is not None:
            state.keep(state.served)
        if link.lesson:
            tab_module(Tab.LESSONS).follow_link(state, link)
        if not state.lesson:
            # Even if no network comes of the address, its settings wait for the next.
            state.workspace.search(settings := link.settings(make_settings()), play=False)
            if own is not None and not (link.built_in or link.is_own):
                network = own.network if isinstance(own, View) else own
                state.open(network, link.settings(own.result.settings) if isinstance(own, View) else settings)
            elif not link.is_own:
                state.open(link.built_in or OPENING, settings)
        if link.mistakes:
            state.complain(" ".join(["Part of the address was left out.", *link.mistakes]))

    def _show_tab(self) -> None:
        shown = self._places[self.state.tab]
        if not shown.objects:
            shown.append(tab_module(self.state.tab).build(self.state))
        for place in self._places.values():
            reveal(place, place is shown)

    def _attach(self, document: Document) -> None:
        state = self.state
        state.take_what_is_ready()
        clock = Clock(document, state.draw, state.frame, state.close)
        state.frames.wake = clock.wake
        pn.state.onload(clock.start)
        document.on_session_destroyed(lambda _: state.close())
        document.on_session_destroyed(lambda _: release_soon())
        document.theme = plot_theme(state.dark)
        state.on(lambda: setattr(document, "theme", plot_theme(state.dark)), "dark")
        _dress(document, state.dark)


def serve_page(own: Network | View | None = None) -> None:
    """Fill the session's document with this network or saved run, unless the address names another."""
    server.warm_up()
    server.first_page_asked.set()
    document, query = pn.state.curdoc, _query()
    assert document is not None
    _dress(document, query.get("theme") == "dark")
    place = pn.Column(sizing_mode="stretch_both", margin=0)
    place.server_doc(document, title="Paretoscope", location=False)

    def fill() -> None:
        explorer = Explorer(own, query)
        place.append(explorer.__panel__())
        state = explorer.state
        state.on(lambda: server.first_page_shown.set() if state.playback.result else None, "result")

    # The browser fetches Bokeh meanwhile, and runs it while the page is built.
    document.add_timeout_callback(fill, FETCHING_MILLISECONDS)


def fill_document(own: Network | View | None) -> Explorer:
    """The same at once, with nothing prepared for other visitors."""
    explorer = Explorer(own, _query())
    explorer.__panel__().server_doc(pn.state.curdoc, title="Paretoscope", location=False)
    return explorer


def _query() -> dict[str, str]:
    return {name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()}


def _dress(document: Document, dark: bool) -> None:
    """What the browser needs before any of the page."""
    if document.template is _template():
        return
    document.template = _template()
    document.template_variables.update(dark=dark, stylesheet=stylesheet(), data_url=data_url, asset=asset)
    document.config.update(reconnect_session=False, notify_connection_status=False)
    document.js_on_event(
        ConnectionLost, CustomJS(code='document.getElementById("connection-lost").hidden = false')
    )


@cache
def _template() -> jinja2.Template:
    return jinja2.Template(asset("templates/document.html"))
