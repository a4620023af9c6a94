"""What one browser tab knows: the only mutable thing in the app."""

import time
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import param

from paretoscope.arrays import Floats, Labels
from paretoscope.colours import Colouring, colour_communities, result_guides
from paretoscope.correlation import Correlations, study_correlations
from paretoscope.errors import InputError
from paretoscope.network import Network
from paretoscope.nulls import NullFronts
from paretoscope.picks import MaxMin, max_min, max_modularity
from paretoscope.result import Result
from paretoscope.settings import SWITCHES, Settings, make_settings
from paretoscope.solution import Snapshot, Solution, make_solution
from paretoscope_explorer import work
from paretoscope_explorer.jobs import LARGE, SMALL, WAITING, Jobs, explain, lane_for, once
from paretoscope_explorer.networks import BuiltIn

TABS = ("Explore", "Communities", "Compare algorithms", "Lessons")
MAX_PINS = 4
PLAY_SECONDS = 6.0
"""How long a whole run takes to play, as far as the bounds on one frame allow."""
FRAME_SECONDS = (0.05, 0.55)
HEAD_START_SECONDS = 0.6
"""Playback waits this long for the search to end, so that the axes are right from the first frame."""

Chooser = Callable[[Result], Solution]
_RUN = (
    "settings",
    "history",
    "snapshot",
    "null_fronts",
    "result",
    "max_min",
    "selected",
    "references",
    "_run",
)


@dataclass(frozen=True)
class Pin:
    """A front kept for comparison with later runs."""

    settings: Settings
    generation: int
    front: tuple[Solution, ...]


@dataclass(eq=False)
class _Redraw:
    callback: Callable[[], object]
    tab: str | None
    due: bool = field(default=True)


def _field(default: Any = None) -> Any:
    return param.Parameter(default, allow_refs=False)


class State(param.Parameterized):
    """Views read these values, call the methods, and ask through `on` to be redrawn."""

    network: Network | None = _field()
    built_in: BuiltIn | None = _field()
    """Which built-in network is open; None for the user's own."""
    positions: Floats | None = _field()
    """Where every node is drawn; None while the layout is being made."""
    file_coordinates: bool = _field(False)
    settings: Settings = _field(make_settings())
    correlations: Correlations | None = _field()
    history: tuple[Snapshot, ...] = _field(())
    snapshot: Snapshot | None = _field()
    """The generation on screen."""
    playing: bool = _field(False)
    null_fronts: NullFronts = _field(())
    result: Result | None = _field()
    """What `detect` gives for `result.settings`; None until the run has ended."""
    references: dict[str, Solution] = _field({})
    max_min: MaxMin | None = _field()
    """The Max-Min choice on the generation on screen."""
    selected: Solution | None = _field()
    pins: tuple[Pin, ...] = _field(())
    fade_doubtful: bool = _field(False)
    running: frozenset[str] = _field(frozenset())
    """The names of the jobs under way."""
    stage: str = _field("")
    """What the search is doing, in words."""
    layout_progress: float = _field(0.0)
    message: str = _field("")
    """What last went wrong, as plain text."""
    tab: str = _field(TABS[0])
    lesson: str = _field("")
    """The key of the open lesson."""
    dark: bool = _field(False)
    _run: work.Run | None = _field()

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self.wake: Callable[[], None] = lambda: None
        """Asks for `frame` to be called soon; the page sets it."""
        self.jobs = Jobs(self._jobs_changed, self.complain)
        self._redraws: list[_Redraw] = []
        self._chooser: Chooser | None = None
        self._following = True
        self._skipping = self._picks_due = False
        self._next_frame = 0.0
        self._guides: tuple[Colouring, ...] = ()
        self._guided_by: Result | None = None
        self._colourings: dict[int, Colouring] = {}
        self.param.watch(lambda _: self.wake(), ["tab", "playing"])

    # Redrawing

    def on(self, callback: Callable[[], object], *names: str, tab: str | None = None) -> Callable[[], None]:
        """Call back in the next frame, and once in each frame in which any of these values has changed.

        Callbacks hold the document's lock, so they may change Bokeh models. With `tab`, they wait until it shows.
        Returns a function that asks for the callback, for changes that only the view knows of.
        """
        redraw = _Redraw(callback, tab)

        def ask() -> None:
            redraw.due = True
            self.wake()

        def mark(*events: Any) -> None:
            if any(event.old is not event.new for event in events):
                ask()

        self._redraws.append(redraw)
        self.param.watch(mark, list(names), onlychanged=False)
        self.wake()
        return ask

    def frame(self) -> bool:
        """Hear from the jobs, play on and redraw. Returns whether another frame is needed."""
        self.jobs.deliver()
        self._play_on()
        while due := [each for each in self._redraws if each.due and each.tab in (None, self.tab)]:
            for redraw in due:
                redraw.due = False
                try:
                    redraw.callback()
                except Exception as error:  # One view's fault must not stop the others.
                    self.complain(explain(error))
        return self.playing or bool(self.running)

    def complain(self, message: str) -> None:
        self.message = message

    def close(self) -> None:
        """Stop all work, because nobody is watching any more."""
        self.jobs.stop(*self.running)
        self.param.update(playing=False, stage="")

    def _jobs_changed(self) -> None:
        self.running = self.jobs.running
        self.wake()

    # Networks

    def open(
        self,
        source: BuiltIn | Network | Callable[[], Network],
        settings: Settings | None = None,
        *,
        select: Chooser | None = None,
        play: bool = True,
    ) -> None:
        """Load a network in the background and search it. If it cannot be loaded, the screen stays as it is."""
        built_in = source if isinstance(source, BuiltIn) else None

        def opened(network: Network) -> None:
            self._set_network(network, built_in)
            self.search(settings, select=select, play=play)

        self.message = ""
        if isinstance(source, Network):
            self.jobs.stop("open")
            opened(source)
        elif isinstance(source, BuiltIn):
            self.jobs.start("open", once(source.load), opened, lane=LARGE if source.is_large else SMALL)
        else:
            self.jobs.start("open", once(source), opened, lane=LARGE)

    def restore(
        self, result: Result, selected: Solution | None = None, positions: Floats | None = None
    ) -> None:
        """Show a finished run without searching again."""
        self.jobs.stop("open", "search")
        self._set_network(result.network, None, positions)
        self._begin(result.settings, select=None if selected is None else lambda _: selected, play=False)
        self._hear(work.Progress("", result.history, result.null_fronts, result))

    def use_file_coordinates(self, wanted: bool) -> None:
        """Draw nodes where the file puts them, or where the layout does."""
        assert self.network is not None
        self.jobs.stop("layout")
        coordinates = self.network.coordinates if wanted else None
        if coordinates is None:
            self.param.update(file_coordinates=False, layout_progress=0.0)
            lane = lane_for(self.network.n_edges)
            self.jobs.start("layout", work.lay_out(self.network), self._hear_layout, lane=lane)
        else:
            centred = coordinates - (coordinates.min(axis=0) + coordinates.max(axis=0)) / 2
            self.param.update(file_coordinates=True, positions=centred / (np.abs(centred).max() or 1))

    def _set_network(
        self, network: Network, built_in: BuiltIn | None, positions: Floats | None = None
    ) -> None:
        if network is self.network:
            return
        self.jobs.stop("layout", "correlations")
        self._guides = ()
        self.param.update(
            network=network, built_in=built_in, positions=positions, file_coordinates=False, correlations=None
        )
        self.param.update(pins=(), history=(), result=None)
        if positions is None:
            self.use_file_coordinates(False)

    def _hear_layout(self, step: float | Floats) -> None:
        if isinstance(step, np.ndarray):
            self.positions = step
        else:
            self.layout_progress = step

    # Searching

    def change(self, **options: Any) -> None:
        """Search again with some options of `make_settings` changed. A new preset resets the switches."""
        kept = self.settings.options()
        if "preset" in options:
            kept = {name: value for name, value in kept.items() if name not in SWITCHES}
        try:
            settings = make_settings(**(kept | options))
        except InputError as error:
            self.complain(str(error))
        else:
            self.search(settings)

    def search(
        self, settings: Settings | None = None, *, select: Chooser | None = None, play: bool = True
    ) -> None:
        """Replace the run. `select` chooses the point to end on; without `play`, the last generation shows."""
        settings = settings or self.settings
        if self.network is None:
            self.settings = settings
            return
        before = {name: getattr(self, name) for name in _RUN}

        def failed(message: str) -> None:
            if before["history"] and not self.history:
                self.jobs.stop("references")
                self._study(before["settings"])
                self.param.update(**before)
            self.param.update(message=message, playing=False, stage="")

        self._begin(settings, select, play)
        self._run = work.Run(self.network, settings)
        self._start_search(None, failed)

    def stop(self) -> None:
        """End the search at its latest generation and conclude from that. Asked again, stop everything."""
        if self._run is not None and self.stage == "Searching" and not self._run.cut_short:
            self._run.cut_short = self._skipping = True
            self.playing = False
        else:
            self.jobs.stop("open", "search", "references", "correlations")
            self.param.update(playing=False, stage="")

    def run_longer(self) -> None:
        """Add half as many generations again, and at least ten."""
        if self.network is None or not self.history:
            return
        last = self.history[-1]
        # A reopened run has no live search, but its seed gives the same generations again.
        self._run = self._run or work.Run(self.network, self.settings)
        self._run.cut_short = self._skipping = False
        self._following, self._chooser = True, None
        self.param.update(result=None, playing=True, message="")
        self.show(last, keep_playing=True)
        self._start_search(last.generation + max(10, last.generation // 2), None)

    def _start_search(self, until: int | None, on_error: Callable[[str], None] | None) -> None:
        assert self.network is not None
        assert self._run is not None
        self.stage = "Searching"
        self._next_frame = time.monotonic() + HEAD_START_SECONDS
        self.jobs.start(
            "search",
            self._run.steps(until),
            self._hear,
            on_error=on_error or (lambda text: self.param.update(message=text, playing=False, stage="")),
            lane=lane_for(self.network.n_edges),
        )

    def _begin(self, settings: Settings, select: Chooser | None, play: bool) -> None:
        assert self.network is not None
        self._study(settings)
        self._chooser, self._following, self._skipping = select, True, not play
        self._colourings = {}
        self.param.update(
            settings=settings, history=(), snapshot=None, null_fronts=(), result=None, max_min=None
        )
        self.param.update(selected=None, references={}, playing=play, message="", _run=None)
        in_thread = self.network.n_edges <= work.IN_THREAD_EDGES
        steps = work.find_references(self.network, settings.seed)
        self.jobs.start("references", steps, self._hear_reference, lane=SMALL if in_thread else WAITING)

    def _study(self, settings: Settings) -> None:
        """Start the Pearson study, unless the one at hand also holds for these settings."""
        assert self.network is not None
        old = self.settings
        same = (old.seed, old.combine, old.sampling) == (settings.seed, settings.combine, settings.sampling)
        if not (
            same and ("correlations" in self.running or (self.correlations and self.correlations.finished))
        ):
            steps = study_correlations(self.network, settings)
            hear = partial(setattr, self, "correlations")
            self.jobs.start("correlations", steps, hear, lane=lane_for(self.network.n_edges))

    def _hear(self, progress: work.Progress) -> None:
        self.stage = progress.stage
        if self.history and progress.history[-1].generation < self.history[-1].generation:
            return  # A reopened run is catching up.
        if not self.history or progress.history[-1] is not self.history[-1]:
            self.history = progress.history
        self.param.update(null_fronts=progress.null_fronts or self.null_fronts, result=progress.result)
        if self._skipping:
            self.snapshot = self.history[-1]
        elif self.snapshot is None:
            self.snapshot = self.history[0]
        self._picks_due = True

    def _hear_reference(self, found: tuple[str, Labels] | None) -> None:
        if found is not None and self.network is not None:
            self.references = self.references | {
                found[0]: make_solution(self.network, found[1], self.settings)
            }

    # Playback

    @property
    def at_end(self) -> bool:
        """Whether the generation on screen is the latest."""
        return self.snapshot is not None and self.snapshot.generation >= self.history[-1].generation

    @property
    def frame_seconds(self) -> float:
        """How long one generation stays on screen while playing."""
        return float(np.clip(PLAY_SECONDS / max(len(self.history), 1), *FRAME_SECONDS))

    def play(self) -> None:
        """Play on, or from the start if the end is showing."""
        if self.history:
            self._following, self._skipping = True, False
            replay = self.at_end and "search" not in self.running
            self.playing = True
            self._next_frame = time.monotonic() + (self.frame_seconds if replay else 0)
            if replay:
                self.show(self.history[0], keep_playing=True)

    def pause(self) -> None:
        self.playing = False

    def step(self, generations: int) -> None:
        """Move through the generations that are kept."""
        if self.snapshot is not None:
            place = self._place(self.snapshot.generation) + generations
            self.show(self.history[int(np.clip(place, 0, len(self.history) - 1))])

    def go_to(self, generation: int) -> None:
        if self.history:
            self.show(self.history[self._place(generation)])

    def show(self, snapshot: Snapshot, keep_playing: bool = False) -> None:
        if not keep_playing:
            self.playing = self._skipping = False
        self.snapshot = snapshot
        self._update_picks()

    def _place(self, generation: int) -> int:
        """Where in the history the last kept generation up to this one is."""
        return max(bisect_right(self.history, generation, key=attrgetter("generation")) - 1, 0)

    def _play_on(self) -> None:
        now = time.monotonic()
        if self.playing and self.snapshot is not None and now >= self._next_frame:
            if not self.at_end:
                # A late frame skips ahead, so that a run takes as long to play on a crowded server.
                late = int(min(now - self._next_frame, FRAME_SECONDS[1]) / self.frame_seconds)
                self._next_frame = max(self._next_frame + (late + 1) * self.frame_seconds, now + 0.01)
                place = min(self._place(self.snapshot.generation) + 1 + late, len(self.history) - 1)
                self.snapshot, self._picks_due = self.history[place], True
            else:
                self._next_frame = now
            if self.at_end and "search" not in self.running:
                self.playing = False
        if self._picks_due:
            self._update_picks()

    # Selecting

    @property
    def picks(self) -> dict[str, Solution]:
        """The picks of the generation on screen, by their keys in `PICKS`. Only the last has a recommended one."""
        if self.snapshot is None:
            return {}
        if self.result is not None and self.at_end:
            return self.result.picks
        picks = {} if self.max_min is None else {"max-min": self.max_min.solution}
        return picks | {"max-modularity": _max_modularity(self.snapshot)}

    @property
    def confidence(self) -> Floats | None:
        """For each linked node, if the selected partition is the recommended one."""
        if self.result is None or self.selected is None:
            return None
        recommendation = self.result.recommendation
        return recommendation.confidence if self.selected.id == recommendation.solution.id else None

    def select(self, solution: Solution) -> None:
        self._following = False
        self.selected = solution

    def select_neighbour(self, steps: int) -> None:
        """Walk along the front on screen; positive steps go towards higher values of the first objective."""
        if self.snapshot is None or self.selected is None:
            return
        front = sorted(self.snapshot.front, key=lambda each: each.values[0])
        ids = [each.id for each in front]
        if self.selected.id in ids:
            place = ids.index(self.selected.id) + steps
        else:
            place = (
                bisect_right([each.values[0] for each in front], self.selected.values[0])
                + steps
                - (steps > 0)
            )
        self.select(front[int(np.clip(place, 0, len(front) - 1))])

    def _update_picks(self) -> None:
        self._picks_due = False
        if self.snapshot is None:
            return
        if self.result is not None and self.at_end:
            self.max_min = self.result.max_min
        elif self.null_fronts:
            self.max_min = max_min(self.snapshot.front, self.null_fronts, self.settings)
        if self._following:
            if self.result is not None and self.at_end:
                self.selected = self._chooser(self.result) if self._chooser else self.picks["recommended"]
            else:
                self.selected = self.picks["max-modularity"]

    def colouring(self, solution: Solution) -> Colouring:
        """The colours of any partition of the network, the same in every view."""
        if self.result is not None and self.result is not self._guided_by:
            self._guided_by, self._guides, self._colourings = self.result, result_guides(self.result), {}
        if solution.id not in self._colourings:
            if len(self._colourings) > 1_000:
                self._colourings = {}
            colouring = self._colourings[solution.id] = colour_communities(solution.labels, *self._guides)
            if self.result is None:  # Until there is an answer to match, each partition follows the last.
                self._guides = (colouring,)
        return self._colourings[solution.id]

    # Pinning

    def pin(self) -> None:
        """Keep the front on screen, to overlay it on later runs."""
        if self.snapshot is not None:
            pin = Pin(self.settings, self.snapshot.generation, self.snapshot.front)
            if pin not in self.pins:
                self.pins = (*self.pins, pin)[-MAX_PINS:]

    def unpin(self, place: int) -> None:
        self.pins = self.pins[:place] + self.pins[place + 1 :]


def _max_modularity(snapshot: Snapshot) -> Solution:
    if snapshot not in _most_modular:
        _most_modular[snapshot] = max_modularity(snapshot.front, snapshot.settings)
    return _most_modular[snapshot]


_most_modular: WeakKeyDictionary[Snapshot, Solution] = WeakKeyDictionary()
