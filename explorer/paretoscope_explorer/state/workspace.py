"""An open network with all that the user has done with it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import param

from paretoscope.arrays import Floats, Labels
from paretoscope.drawing.colours import Colouring, colour_communities, result_guides
from paretoscope.drawing.levels import named_levels
from paretoscope.drawing.styles import MARKS
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.partitions.peers import PEERS
from paretoscope.result import Result
from paretoscope.run import Progress, Run, Stage
from paretoscope.search.correlation import Correlations
from paretoscope.search.solution import Solution
from paretoscope.settings import MAX_GENERATIONS, SWITCHES, Settings, make_settings
from paretoscope_explorer.runtime import work
from paretoscope_explorer.runtime.jobs import LARGE_EDGES, QUICK, SMALL, WAITING, Jobs, lane_for, once
from paretoscope_explorer.state.built_ins import BuiltIn
from paretoscope_explorer.state.draft import Draft
from paretoscope_explorer.state.frames import watched
from paretoscope_explorer.state.playback import Mode, Playback

MAX_PINS = 4
FEWEST_MORE_GENERATIONS = 10
MOST_COLOURINGS = 1_000


@dataclass(frozen=True)
class Pin:
    """A front kept for comparison with later runs."""

    settings: Settings
    generation: int
    front: tuple[Solution, ...]


class Workspace(param.Parameterized):
    """Only the one on screen has jobs. Any other is a value at rest, which `State.switch_to` shows again."""

    network: Network | None = watched()
    """None until a tab's first network has loaded."""
    built_in: BuiltIn | None = watched()
    playback: Playback = watched()
    positions: Floats | None = watched()
    """Where every node is drawn; None while the layout is being made."""
    layout_progress: float = watched(0.0)
    file_coordinates: bool = watched(False)
    correlations: Correlations | None = watched()
    peers: dict[str, Solution] = watched({})
    """The partitions of Leiden and Infomap, scored on the objectives of this run."""
    pins: tuple[Pin, ...] = watched(())
    overlays: tuple[tuple[Solution, ...], ...] = watched(())
    """The pinned fronts, scored likewise."""

    def __init__(
        self, jobs: Jobs, draft: Draft | None = None, parent: "Workspace | None" = None, **values: Any
    ) -> None:
        super().__init__(playback=Playback(jobs), **values)
        self.draft = draft
        """The uploaded file, with the options that it was read with."""
        self.parent = parent
        """The network of which this one is a community."""
        self._jobs = jobs
        self._peer_labels: dict[str, Labels] = {}
        self._guides: tuple[Colouring, ...] = ()
        self._guided_by: Result | None = None
        self._colourings: dict[int, Colouring] = {}

    @property
    def title(self) -> str:
        return "" if self.network is None else self.network.name

    @property
    def marks(self) -> dict[str, Solution]:
        """The picks of the generation on screen, and the peers."""
        return self.playback.picks | self.peers if self.playback.snapshot else {}

    @property
    def named_partitions(self) -> dict[str, Solution]:
        """The recommended pick, the levels, and then the other marks."""
        marks = {MARKS[key].label: each for key, each in self.marks.items()}
        first = {name: each for name, each in marks.items() if name == MARKS["recommended"].label}
        return {**first, **named_levels(self.playback.levels), **marks}

    def names_of(self, solution: Solution | None) -> list[str]:
        return [name for name, each in self.named_partitions.items() if solution and each.id == solution.id]

    @property
    def _edges(self) -> int:
        return 0 if self.network is None else self.network.n_edges

    def enter(self) -> None:
        if self.positions is None:
            self.use_file_coordinates(False)

    def resume(self) -> None:
        if self.playback.result is None:
            self.search(self.playback.settings)
        else:
            self._study(self.playback.settings)
            self._place_others()
            self._find_peers()

    def leave(self) -> None:
        self._jobs.stop("layout", "search", "correlations", "peers", "placing")
        self.playback.advance(in_sight=False)
        self.playback.halt()

    # Drawing

    def use_file_coordinates(self, wanted: bool) -> None:
        """Draw nodes where the file puts them, or where the layout does."""
        assert self.network is not None
        self._jobs.stop("layout")
        coordinates = self.network.coordinates if wanted else None
        if coordinates is None:
            self.param.update(file_coordinates=False, layout_progress=0.0)
            steps = work.lay_out(self.network)
            self._jobs.start("layout", steps, self._hear_layout, lane=lane_for(self._edges))
        else:
            centred = coordinates - (coordinates.min(axis=0) + coordinates.max(axis=0)) / 2
            self.param.update(file_coordinates=True, positions=centred / (np.abs(centred).max() or 1))

    def flip(self) -> None:
        """Files do not say whether their y grows upward or downward."""
        if self.positions is not None:
            self.positions = self.positions * (1, -1)

    def colouring(self, solution: Solution) -> Colouring:
        """The colours of any partition of the network, the same in every view."""
        result = self.playback.result
        if result is not None and result is not self._guided_by:
            self._guided_by, self._guides, self._colourings = result, result_guides(result), {}
        if solution.id not in self._colourings:
            if len(self._colourings) > MOST_COLOURINGS:
                self._colourings = {}
            colouring = self._colourings[solution.id] = colour_communities(solution.labels, *self._guides)
            if result is None:  # Until there is an answer to match, each partition follows the last.
                self._guides = (colouring,)
        return self._colourings[solution.id]

    def _hear_layout(self, step: float | Floats) -> None:
        if isinstance(step, np.ndarray):
            self.positions = step
        else:
            self.layout_progress = step

    # Searching

    def change(self, **options: Any) -> None:
        """A new preset resets the switches."""
        kept: dict[str, Any] = self.playback.settings.options()
        if "preset" in options:
            kept = {name: value for name, value in kept.items() if name not in SWITCHES}
        self.search(make_settings(**(kept | options)))

    def ask_for_count(self, count: int | str | None) -> None:
        """Answer with this many communities, or with None as many as fit best. A refusal stops no search."""
        most = 0 if self.network is None else self.network.n_linked
        if isinstance(count, str) or not (count is None or 1 <= count <= most):
            raise InputError(
                f"The number of communities must be a whole number from 1 to {most:,}, or left blank."
            )
        self.search(replace(self.playback.settings, n_communities=count), play=False)

    def search(self, settings: Settings, *, play: bool = True) -> None:
        """Replace the run, unless the new one fails to start. Without `play`, only its end shows."""
        earlier = self.playback
        earlier.halt()
        self._show_run(Playback(self._jobs, settings=settings, mode=Mode.PLAYING if play else Mode.LATEST))
        self._start_search(None, earlier)

    def run_longer(self) -> None:
        """Add half as many generations again."""
        if self.playback.history:
            last = self.playback.history[-1].generation
            self.playback.extend()
            self._start_search(min(last + max(FEWEST_MORE_GENERATIONS, last // 2), MAX_GENERATIONS))

    def stop(self) -> None:
        """End the search at its latest generation and conclude from that. Asked again, stop everything."""
        run = self.playback.run
        if run is not None and self.playback.stage == Stage.SEARCHING and not run.stopping:
            run.stopping, self.playback.mode = True, Mode.LATEST
        else:
            self._jobs.stop("search", "peers", "correlations")
            self.playback.halt()

    def _show_run(self, playback: Playback) -> None:
        self._study(playback.settings)
        if playback.settings.seed != self.playback.settings.seed:
            self._jobs.stop("peers")
            self._peer_labels = {}
        self._colourings = {}
        self.playback, self.peers, self.overlays = playback, {}, ()
        self._place_others()
        if self._edges <= LARGE_EDGES or playback.result is not None:
            self._find_peers()

    def _start_search(self, until: int | None, earlier: Playback | None = None) -> None:
        def hear(progress: Progress) -> None:
            self.playback.hear(progress)
            if progress.result is not None:  # On a large network only now, so that the answer does not wait.
                self._find_peers()

        def failed(message: str) -> None:
            self.playback.halt()
            if earlier is not None and earlier.history and not self.playback.history:
                self._show_run(earlier)
            self._jobs.complain(message)

        if self.network is not None:
            # A reopened run has no live search, but its seed gives the same generations again.
            run = self.playback.run or Run(self.network, self.playback.settings)
            self.playback.begin(run)
            shared = self.built_in is not None and not self.built_in.is_large
            steps = self._yielding_to(self._is_laying_out, work.run_steps(run, shared, until))
            self._jobs.start("search", steps, hear, on_error=failed, lane=lane_for(self._edges))

    def _yielding_to(self, is_urgent: Callable[[], bool], steps: Iterator[Any]) -> Iterator[Any]:
        """A large network's drawing comes first, then the answer, and then a sharper heatmap."""
        return steps if self._edges <= LARGE_EDGES else work.giving_way(steps, is_urgent)

    def _is_laying_out(self) -> bool:
        return "layout" in self._jobs.running

    def _is_answer_near(self) -> bool:
        settings = self.playback.settings
        settles = settings.operators == "guided" and settings.generations is None
        return self._is_laying_out() or (settles and "search" in self._jobs.running)

    def _study(self, settings: Settings) -> None:
        """Start the Pearson study, unless the one at hand also holds for these settings."""
        same = work.study_key(self.playback.settings) == work.study_key(settings)
        at_hand = "correlations" in self._jobs.running or (self.correlations and self.correlations.finished)
        if self.network is not None and not (same and at_hand):
            steps = self._yielding_to(self._is_answer_near, work.correlate(self.network, settings))
            hear = partial(setattr, self, "correlations")
            self._jobs.start("correlations", steps, hear, lane=lane_for(self._edges))

    # Other partitions on the same axes

    def pin(self) -> None:
        """Keep the front on screen, to overlay it on later runs."""
        if (snapshot := self.playback.snapshot) is not None:
            pin = Pin(self.playback.settings, snapshot.generation, snapshot.front)
            if pin not in self.pins:
                self.pins = (*self.pins, pin)[-MAX_PINS:]
                self._place_others()

    def unpin(self, pin: Pin) -> None:
        self.pins = tuple(each for each in self.pins if each is not pin)
        self._place_others()

    def _find_peers(self) -> None:
        """Their partitions depend on the seed alone, so they outlast a change of objectives."""

        def hear(found: tuple[str, Labels] | None) -> None:
            if found is not None:
                self._peer_labels = self._peer_labels | dict([found])
                self._place_others()

        if self.network and len(self._peer_labels) < len(PEERS) and "peers" not in self._jobs.running:
            lane = SMALL if self._edges <= work.IN_THREAD_EDGES else WAITING
            steps = work.find_peers(self.network, self.playback.settings.seed)
            self._jobs.start("peers", steps, hear, lane=lane)

    def _place_others(self) -> None:
        def placed(others: tuple[Any, Any]) -> None:
            self.peers, self.overlays = others

        fronts = [pin.front for pin in self.pins]
        steps = once(work.place, self.network, self.playback.settings, self._peer_labels, fronts)
        self._jobs.start("placing", steps, placed, lane=QUICK)
