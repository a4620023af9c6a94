"""One browser tab: which network it has open, and what it shows."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import param

from paretoscope.arrays import Floats
from paretoscope.network.network import Network
from paretoscope.search.solution import Solution
from paretoscope.settings import Settings, make_settings
from paretoscope.writing.view import View
from paretoscope_explorer.runtime.jobs import LARGE, SMALL, Jobs, explain, once
from paretoscope_explorer.state import keeping
from paretoscope_explorer.state.built_ins import BuiltIn
from paretoscope_explorer.state.draft import Draft
from paretoscope_explorer.state.frames import Frames, Panel, Tab, watched
from paretoscope_explorer.state.own import OwnPartitions
from paretoscope_explorer.state.playback import Playback
from paretoscope_explorer.state.seeds import SeedTrial
from paretoscope_explorer.state.workspace import Workspace

READY_SECONDS = 0.1


class State(param.Parameterized):
    """Everything happens in the page's own thread. Jobs run elsewhere, but are heard from only in `frame`."""

    workspace: Workspace = watched()
    kept: tuple[Workspace, ...] = watched(())
    """The networks in the menu, the longest unseen first."""
    opening: BuiltIn | None = watched()
    """The built-in network that is loading."""
    running: frozenset[str] = watched(frozenset())
    """The names of the jobs under way."""
    message: str = watched("")
    """What last went wrong, as plain text."""
    tab: Tab = watched(Tab.EXPLORE)
    panel: Panel = watched(Panel.OBJECTIVES)
    lesson: str = watched("")
    """The key of the open lesson."""
    hides_verdict: bool = watched(False)
    """The open lesson shows other partitions than the recommended one, so the verdict would only confuse."""
    attribute: str | None = watched()
    """The categorical node attribute that the user last coloured by."""
    dark: bool = watched(False)

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self.frames = Frames(lambda error: self.complain(explain(error)))
        self.jobs = Jobs(self._hear_of_jobs, self.complain)
        self.workspace = Workspace(self.jobs, Playback(self.jobs))
        self.served: Workspace | None = None
        """That of the network which the server was started on, so that a reload brings it back."""
        self.frames.follow(self)

    @property
    def playback(self) -> Playback:
        return self.workspace.playback

    @property
    def panels(self) -> list[Panel]:
        """Those that the run on screen has."""
        absent = {
            Panel.PARALLEL: len(self.playback.settings.objectives) < 3,
            Panel.SEEDS: self.playback.seeds.seed_runs is None,
        }
        return [each for each in Panel if not absent.get(each)]

    @property
    def shown_panel(self) -> Panel:
        return self.panel if self.panel in self.panels else Panel.OBJECTIVES

    @property
    def seed_fronts(self) -> dict[int, Floats]:
        """By seed. They are overlaid while their panel shows."""
        runs = self.playback.seeds.seed_runs if self.shown_panel is Panel.SEEDS else None
        return {run.seed: run.values for run in runs or ()}

    def on(self, callback: Callable[[], object], *names: str, tab: Tab | None = None) -> Callable[..., None]:
        """Call back in the next frame, and once in each frame in which any of these values has changed.

        They are parameters of the state, its workspace or its parts. Callbacks hold the document's lock,
        so they may change Bokeh models. A hidden `tab`'s wait for it. Returns a function that asks for one.
        """
        assert set(names) <= {
            *State.param,
            *Workspace.param,
            *Playback.param,
            *OwnPartitions.param,
            *SeedTrial.param,
        }, names
        return self.frames.subscribe(callback, names, tab)

    def frame(self) -> bool:
        """Hear from the jobs, and `draw`."""
        self.frames.attempt(self.jobs.deliver)
        return self.draw()

    def draw(self) -> bool:
        """Play on and redraw. Returns whether another frame is needed."""
        self.playback.advance(in_sight=self.tab == Tab.EXPLORE)
        self.frames.draw(self.tab)
        return bool(self.playback.playing or self.running or self.frames.deferred)

    def take_what_is_ready(self) -> None:
        """Draw what jobs can hand over at once, as of a built-in network, so that a new page arrives full."""
        deadline = time.monotonic() + READY_SECONDS
        while self.running and (left := deadline - time.monotonic()) > 0:
            self.jobs.wait(left)
            self.frames.attempt(self.jobs.deliver)
        self.frame()
        self.frames.draw(self.tab)

    def complain(self, message: str) -> None:
        self.message = message

    @property
    def usual_settings(self) -> Settings:
        """What the next network is searched with: the user's last, less what was meant for one network."""
        workspace = self.workspace.parent if self.workspace.for_lesson else self.workspace
        settings = replace(workspace.playback.asked, n_communities=None) if workspace else make_settings()
        if any(objective.function for objective in settings.objectives):
            return replace(settings, objectives=make_settings().objectives)
        return settings

    def open(
        self,
        source: BuiltIn | Network,
        settings: Settings | None = None,
        *,
        play: bool = True,
        draft: Draft | None = None,
        parent: Workspace | None = None,
        for_lesson: bool = False,
    ) -> None:
        """Return to a network that is kept, or search a new one.

        A built-in one loads in the background; if that fails, the screen stays. Lessons have networks apart.
        """
        built_in = source if isinstance(source, BuiltIn) else None

        def opened(network: Network) -> None:
            playback = Playback.anew(self.jobs, settings or self.usual_settings, play)
            self.switch_to(
                Workspace(self.jobs, playback, draft, parent, for_lesson, network=network, built_in=built_in)
            )

        self.message = ""
        alike = (each for each in self.kept if source in (each.built_in, each.network))
        if known := next((each for each in alike if each.for_lesson == for_lesson), None):
            known.parent = parent or known.parent
            self.switch_to(known)
            if settings is not None and (for_lesson or settings != known.playback.asked):
                known.search(settings, play=play)
        elif isinstance(source, BuiltIn):
            self.jobs.start("open", once(source.load), opened, lane=LARGE if source.is_large else SMALL)
            self.opening = source
        else:
            opened(source)

    def reopen(self, saved: View) -> None:
        """Show a saved run as it was left, without searching again."""
        self.switch_to(Workspace.of(self.jobs, saved))

    def switch_to(self, workspace: Workspace) -> None:
        """Show a network as it was left. Only what was unfinished is worked out."""
        self.jobs.stop("open")
        if not workspace.for_lesson:
            self.lesson = ""
        if workspace is not self.workspace:
            self.workspace.leave()
            if self.workspace.network is not None:
                self.message = ""
            self.workspace = workspace
            if workspace.yours.own_marks:
                self.panel = Panel.OWN
            self.keep(workspace)
            workspace.enter()

    def keep(self, workspace: Workspace) -> None:
        """Put a network in the menu, and say so if one of the user's has to make room."""
        if workspace not in self.kept and workspace.built_in is None:
            workspace.title = keeping.distinct_title(workspace.title, self.kept)
        kept = [*(each for each in self.kept if each is not workspace), workspace]
        going = keeping.surplus(kept)
        self.kept = tuple(each for each in kept if each not in going)
        for each in self.kept:
            if each.parent in going:
                each.parent = None
        if missed := [each.title for each in going if each.is_irreplaceable]:
            self.complain(f"Closed {', '.join(missed)} to make room. {keeping.LIMIT}")

    def start_lesson(self, key: str, built_in: BuiltIn, settings: Settings) -> None:
        """Open a lesson's run. It leads back to the user's own, whose settings the next network gets."""
        home = self.workspace.parent if self.workspace.for_lesson else self.workspace
        self.param.update(lesson=key, tab=Tab.LESSONS)
        self.open(built_in, settings, play=False, parent=home, for_lesson=True)

    def change(self, **options: Any) -> None:
        """Search again with some options of `make_settings` changed, or raise InputError."""
        self.workspace.change(**options)
        self.message = ""

    def select(self, solution: Solution) -> None:
        """If it is an attribute, the communities are named after that."""
        yours = self.workspace.yours
        if (name := yours.name_of(solution)) and yours.own[name].attribute:
            self.attribute = yours.own[name].attribute
        self.playback.select(solution)

    def try_seeds(self) -> None:
        if (result := self.playback.result) is not None:
            self.playback.show(result.history[-1])
            self.playback.seeds.start(result)
            self.panel = Panel.SEEDS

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

    def _hear_of_jobs(self) -> None:
        self.running = self.jobs.running
        if "open" not in self.running:
            self.opening = None
