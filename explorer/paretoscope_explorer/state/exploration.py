"""Opening networks and searching them."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import is_not
from typing import Any

import numpy as np

from paretoscope.arrays import Floats, Labels
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.partitions.peers import PEERS
from paretoscope.result import Result
from paretoscope.run import Progress, Run, Stage
from paretoscope.search.correlation import Correlations
from paretoscope.search.solution import Solution
from paretoscope.settings import MAX_GENERATIONS, SWITCHES, Settings, make_settings
from paretoscope.writing.view import View
from paretoscope_explorer.runtime import work
from paretoscope_explorer.runtime.jobs import LARGE, LARGE_EDGES, QUICK, SMALL, WAITING, lane_for, once
from paretoscope_explorer.state.built_ins import BuiltIn
from paretoscope_explorer.state.playback import HEAD_START_SECONDS, Chooser, Playback
from paretoscope_explorer.state.store import watched

MAX_PINS = 4
_RUN = ("history", "snapshot", "null_fronts", "result", "max_min", "selected", "settings", "_run")


@dataclass(frozen=True)
class Pin:
    """A front kept for comparison with later runs."""

    settings: Settings
    generation: int
    front: tuple[Solution, ...]


class State(Playback):
    """Views read these values, call the methods, and ask through `on` to be redrawn."""

    network: Network | None = watched()
    built_in: BuiltIn | None = watched()
    """Which built-in network is open; None for the user's own."""
    opening: BuiltIn | None = watched()
    """Which was asked for last."""
    positions: Floats | None = watched()
    """Where every node is drawn; None while the layout is being made."""
    layout_progress: float = watched(0.0)
    has_coordinates: bool = watched(False)
    file_coordinates: bool = watched(False)
    correlations: Correlations | None = watched()
    stage: str = watched("")
    """What the search is doing, in words."""
    references: dict[str, Solution] = watched({})
    pins: tuple[Pin, ...] = watched(())
    overlays: tuple[tuple[Solution, ...], ...] = watched(())
    """The pinned fronts, scored on the objectives of this run."""
    verdict_aside: bool = watched(False)
    """The open lesson shows other partitions than the recommended one, so the verdict would only confuse."""
    fade_doubtful: bool = watched(False)

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self._run: Run | None = None
        self.own_settings: Settings | None = None
        """The user's, while a lesson has put others in their place. The next network gets them back."""
        self._heard_at = 0.0
        self._found: dict[str, Labels] = {}

    def close(self) -> None:
        super().close()
        self.param.update(playing=False, stage="")

    # Networks

    def open(
        self,
        source: BuiltIn | Network | Callable[[], Network],
        settings: Settings | None = None,
        *,
        select: Chooser | None = None,
        play: bool = True,
    ) -> None:
        """Load a network in the background and search it. If it fails to load, the screen stays as it is."""
        built_in = source if isinstance(source, BuiltIn) else None

        def opened(network: Network) -> None:
            self._set_network(network, built_in)
            self.search(settings or self.own_settings, select=select, play=play)
            if settings is None:
                self.own_settings = None

        self.param.update(message="", opening=built_in)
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
        self.own_settings = None
        self._set_network(result.network, None, positions)
        self._begin(result.settings, select=None if selected is None else lambda _: selected, play=False)
        self._hear(Progress.of(result))

    def reopen(self, saved: View) -> None:
        """Show a saved run as it was left."""
        self.restore(saved.result, saved.selected, saved.positions)
        if saved.generation is not None:
            self.go_to(saved.generation)
            self.select(saved.selected)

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

    def flip(self) -> None:
        """Files do not say whether their y grows upward or downward."""
        if self.positions is not None:
            self.positions = self.positions * (1, -1)

    def _set_network(
        self, network: Network, built_in: BuiltIn | None, positions: Floats | None = None
    ) -> None:
        if network is self.network:
            return
        self.jobs.stop("layout", "correlations", "references")
        self._guides, self._guided_by, self._found = (), None, {}
        self.has_coordinates = network.coordinates is not None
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
        kept: dict[str, Any] = self.settings.options()
        if "preset" in options:
            kept = {name: value for name, value in kept.items() if name not in SWITCHES}
        try:
            settings = make_settings(**(kept | options))
        except InputError as error:
            self.complain(str(error))
        else:
            self.message = ""
            self.search(settings)

    def search(
        self, settings: Settings | None = None, *, select: Chooser | None = None, play: bool = True
    ) -> None:
        """Replace the run. `select` chooses the point to end on; without `play`, only the end shows."""
        settings = settings or self.settings
        if self.network is None:
            self.settings = settings
            return
        before = {name: getattr(self, name) for name in _RUN}

        def failed(message: str) -> None:
            if before["history"] and not self.history:
                self._begin(before["settings"], None, play=False)
                self._following = False
                for name, value in before.items():
                    setattr(self, name, value)
                self._find_references()
            self.param.update(message=message, playing=False, stage="")

        self._begin(settings, select, play)
        self._run = Run(self.network, settings)
        self._start_search(None, failed)

    def stop(self) -> None:
        """End the search at its latest generation and conclude from that. Asked again, stop everything."""
        if "open" in self.running:
            self.jobs.stop("open")
        elif self._run is not None and self.stage == Stage.SEARCHING and not self._run.stopping:
            self._run.stopping = self._skipping = True
            self.playing = False
        else:
            self.jobs.stop("search", "references", "correlations")
            self.param.update(playing=False, stage="")

    def run_longer(self) -> None:
        """Add half as many generations again, and at least ten."""
        if self.network is None or not self.history:
            return
        last = self.history[-1]
        # A reopened run has no live search, but its seed gives the same generations again.
        self._run = self._run or Run(self.network, self.settings)
        self._run.stopping = self._skipping = False
        self._following, self._chooser = True, None
        self.param.update(result=None, playing=True, message="")
        self.show(last, keep_playing=True)
        self._start_search(min(last.generation + max(10, last.generation // 2), MAX_GENERATIONS), None)

    def _start_search(self, until: int | None, on_error: Callable[[str], None] | None) -> None:
        assert self.network is not None
        assert self._run is not None
        shared = self.built_in is not None and not self.built_in.is_large
        self.stage = Stage.SEARCHING
        self._next_frame = time.monotonic() + HEAD_START_SECONDS
        self.jobs.start(
            "search",
            self._unless(self._is_laying_out, work.run_steps(self._run, shared, until)),
            self._hear,
            on_error=on_error or (lambda text: self.param.update(message=text, playing=False, stage="")),
            lane=lane_for(self.network.n_edges),
        )

    def _unless(self, is_urgent: Callable[[], bool], steps: Iterator[Any]) -> Iterator[Any]:
        """A large network's drawing comes first, then the answer, and then a sharper heatmap."""
        assert self.network is not None
        return steps if self.network.n_edges <= LARGE_EDGES else work.giving_way(steps, is_urgent)

    def _is_laying_out(self) -> bool:
        return "layout" in self.running

    def _is_answer_near(self) -> bool:
        settles = self.settings.operators == "guided" and self.settings.generations is None
        return self._is_laying_out() or (settles and "search" in self.running)

    def _begin(self, settings: Settings, select: Chooser | None, play: bool) -> None:
        assert self.network is not None
        self._study(settings)
        if settings.seed != self.settings.seed:
            self.jobs.stop("references")
            self._found = {}
        self._chooser, self._following, self._skipping = select, True, not play
        self._colourings, self._run = {}, None
        self.param.update(
            settings=settings, history=(), snapshot=None, null_fronts=(), result=None, max_min=None
        )
        self.param.update(selected=None, references={}, overlays=(), playing=play)
        self._place_others()
        if self.network.n_edges <= LARGE_EDGES:
            self._find_references()

    def _find_references(self) -> None:
        """Their partitions depend on the seed alone, so they outlast a change of objectives."""
        assert self.network is not None
        if len(self._found) < len(PEERS) and "references" not in self.running:
            lane = SMALL if self.network.n_edges <= work.IN_THREAD_EDGES else WAITING
            steps = work.find_references(self.network, self.settings.seed)
            self.jobs.start("references", steps, self._hear_reference, lane=lane)

    def _place_others(self) -> None:
        def placed(others: tuple[Any, Any]) -> None:
            self.param.update(references=others[0], overlays=others[1])

        steps = once(work.place, self.network, self.settings, self._found, [pin.front for pin in self.pins])
        self.jobs.start("placing", steps, placed, lane=QUICK)

    def _study(self, settings: Settings) -> None:
        """Start the Pearson study, unless the one at hand also holds for these settings."""
        assert self.network is not None
        same = work.study_key(self.settings) == work.study_key(settings)
        if not (
            same and ("correlations" in self.running or (self.correlations and self.correlations.finished))
        ):
            steps = self._unless(self._is_answer_near, work.correlate(self.network, settings))
            hear = partial(setattr, self, "correlations")
            self.jobs.start("correlations", steps, hear, lane=lane_for(self.network.n_edges))

    def _hear(self, progress: Progress) -> None:
        now = time.monotonic()
        if self.history and progress.stage == self.stage != "" and now < self._heard_at + work.NEWS_SECONDS:
            return
        self.stage, self._heard_at = progress.stage, now
        if self.history and progress.history[-1].generation < self.history[-1].generation:
            return  # A reopened run is catching up.
        if not self.history or progress.history[-1] is not self.history[-1]:
            self.history = progress.history
        before = self.snapshot, self.null_fronts, self.result
        self.param.update(null_fronts=progress.null_fronts or self.null_fronts, result=progress.result)
        if self._skipping:
            self.snapshot = self.history[-1]
        elif self.snapshot is None:
            self.snapshot = self.history[0]
        if any(map(is_not, before, (self.snapshot, self.null_fronts, self.result))):
            self._picks_due = True
        if progress.result is not None:  # On a large network only now, so that the answer does not wait.
            self._find_references()

    def _hear_reference(self, found: tuple[str, Labels] | None) -> None:
        if found is not None:
            self._found = self._found | dict([found])
            self._place_others()

    # Pinning

    def pin(self) -> None:
        """Keep the front on screen, to overlay it on later runs."""
        if self.snapshot is not None:
            pin = Pin(self.settings, self.snapshot.generation, self.snapshot.front)
            if pin not in self.pins:
                self.pins = (*self.pins, pin)[-MAX_PINS:]
                self._place_others()

    def unpin(self, place: int) -> None:
        self.pins = self.pins[:place] + self.pins[place + 1 :]
        self._place_others()
