"""One browser tab: which network it has open, and what it shows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import param

from paretoscope.network.network import Network
from paretoscope.settings import Settings
from paretoscope.writing.view import View
from paretoscope_explorer.runtime.jobs import LARGE, SMALL, Jobs, explain, once
from paretoscope_explorer.state.built_ins import BuiltIn
from paretoscope_explorer.state.draft import Draft
from paretoscope_explorer.state.frames import Frames, Tab, watched
from paretoscope_explorer.state.playback import Playback
from paretoscope_explorer.state.workspace import Workspace


class State(param.Parameterized):
    """Everything happens in the page's own thread. Jobs run elsewhere, but are heard from only in `frame`."""

    workspace: Workspace = watched()
    opening: BuiltIn | None = watched()
    """The built-in network that was asked for last."""
    running: frozenset[str] = watched(frozenset())
    """The names of the jobs under way."""
    message: str = watched("")
    """What last went wrong, as plain text."""
    tab: Tab = watched(Tab.EXPLORE)
    lesson: str = watched("")
    """The key of the open lesson."""
    hides_verdict: bool = watched(False)
    """The open lesson shows other partitions than the recommended one, so the verdict would only confuse."""
    dark: bool = watched(False)

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self.frames = Frames(lambda error: self.complain(explain(error)))
        self.jobs = Jobs(lambda: setattr(self, "running", self.jobs.running), self.complain)
        self.workspace = Workspace(self.jobs)
        self.own: Workspace | None = None
        """The user's last network, which stays in the menu."""
        self._settings_before_lesson: Settings | None = None
        self.frames.follow(self)

    @property
    def playback(self) -> Playback:
        return self.workspace.playback

    def on(self, callback: Callable[[], object], *names: str, tab: Tab | None = None) -> Callable[..., None]:
        """Call back in the next frame, and once in each frame in which any of these values has changed.

        They are parameters of the state, its workspace or its playback. Callbacks hold the document's lock,
        so they may change Bokeh models. A hidden `tab`'s wait for it. Returns a function that asks for one.
        """
        assert set(names) <= {*State.param, *Workspace.param, *Playback.param}, names
        return self.frames.subscribe(callback, names, tab)

    def frame(self) -> bool:
        """Hear from the jobs, play on and redraw. Returns whether another frame is needed."""
        self.frames.attempt(self.jobs.deliver)
        self.playback.advance(in_sight=self.tab == Tab.EXPLORE)
        self.frames.draw(self.tab)
        return bool(self.playback.playing or self.running or self.frames.deferred)

    def complain(self, message: str) -> None:
        self.message = message

    def open(
        self,
        source: BuiltIn | Network,
        settings: Settings | None = None,
        *,
        play: bool = True,
        draft: Draft | None = None,
        parent: Workspace | None = None,
    ) -> None:
        """Search a network. A built-in one loads in the background; if that fails, the screen stays."""
        built_in = source if isinstance(source, BuiltIn) else None

        def opened(network: Network) -> None:
            # A number of communities was meant for one network, so it alone is not carried over.
            usual = self._settings_before_lesson or self.playback.settings
            wanted = settings or replace(usual, n_communities=None)
            if network is not self.workspace.network:
                self._enter(Workspace(self.jobs, draft, parent, network=network, built_in=built_in))
            self.workspace.search(wanted, play=play)
            if settings is None:
                self._settings_before_lesson = None

        self.param.update(message="", opening=built_in)
        if isinstance(source, BuiltIn):
            self.jobs.start("open", once(source.load), opened, lane=LARGE if source.is_large else SMALL)
        else:
            opened(source)

    def reopen(self, saved: View) -> None:
        """Show a saved run as it was left, without searching again."""
        workspace = Workspace(self.jobs, network=saved.result.network, positions=saved.positions)
        workspace.playback = Playback.of(self.jobs, saved)
        self.switch_to(workspace)

    def switch_to(self, workspace: Workspace) -> None:
        """Return to a network as it was left. Only what was unfinished is worked out again."""
        self._settings_before_lesson = None
        self._enter(workspace)
        workspace.resume()

    def start_lesson(self, key: str, built_in: BuiltIn, settings: Settings) -> None:
        """Open a lesson's run. The next network that the user opens gets their own settings back."""
        self._settings_before_lesson = self._settings_before_lesson or self.playback.settings
        self.param.update(lesson=key, tab=Tab.LESSONS)
        self.open(built_in, settings, play=False)

    def change(self, **options: Any) -> None:
        """Search again with some options of `make_settings` changed, or raise InputError."""
        self.workspace.change(**options)
        self.message = ""

    def stop(self) -> None:
        """Stop the opening of a network, or else its search."""
        if "open" in self.running:
            self.jobs.stop("open")
        else:
            self.workspace.stop()

    def close(self) -> None:
        """Stop all work, because nobody is watching any more."""
        self.jobs.stop(*self.running)
        self.playback.halt()

    def _enter(self, workspace: Workspace) -> None:
        self.jobs.stop("open")
        self.workspace.leave()
        if workspace.built_in is None:
            self.own = workspace
        self.workspace = workspace
        workspace.enter()
