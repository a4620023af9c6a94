"""Which generation of a run is on screen, and which partition is selected."""

import time
from bisect import bisect_right
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.choosing.nulls import NullFronts
from paretoscope.choosing.picks import MaxMin, max_min
from paretoscope.drawing.colours import Colouring, colour_communities, result_guides
from paretoscope.result import Result
from paretoscope.search.solution import Snapshot, Solution
from paretoscope.settings import Settings, make_settings
from paretoscope_explorer.runtime import work
from paretoscope_explorer.state.store import TABS, Store, watched

PLAY_SECONDS = 6.0
"""How long a whole run takes to play, as far as the bounds on one frame allow."""
FRAME_SECONDS = (0.05, 0.55)
CLICK_SECONDS = 0.1
"""A search leaves the cores to a click for this long: the browser often shares them."""
HEAD_START_SECONDS = 0.6
"""Playback waits this long for the search to end, so that the axes are right from the first frame."""

Chooser = Callable[[Result], Solution]


class Playback(Store):
    """Until the user selects a point, the selection follows the playback and ends on the recommended pick."""

    settings: Settings = watched(make_settings())
    history: tuple[Snapshot, ...] = watched(())
    snapshot: Snapshot | None = watched()
    """The generation on screen."""
    playing: bool = watched(False)
    null_fronts: NullFronts = watched(())
    result: Result | None = watched()
    """What `detect` gives for `result.settings`; None until the run has ended."""
    max_min: MaxMin | None = watched()
    """The Max-Min choice on the generation on screen."""
    selected: Solution | None = watched()

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self._chooser: Chooser | None = None
        self._following = True
        self._skipping = self._picks_due = False
        self._next_frame = 0.0
        self._guides: tuple[Colouring, ...] = ()
        self._guided_by: Result | None = None
        self._colourings: dict[int, Colouring] = {}
        self.param.watch(lambda _: self.wake(), "playing")

    @property
    def at_end(self) -> bool:
        """Whether the generation on screen is the latest."""
        return self.snapshot is not None and self.snapshot.generation >= self.history[-1].generation

    @property
    def animating(self) -> bool:
        """Whether the selection is running along with the playback, so that views may skip some of it."""
        return self.playing and self._following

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

    def _move(self) -> bool:
        now = time.monotonic()
        if self.playing and self.tab != TABS[0]:  # Other tabs have no playback controls, and want the answer.
            self.playing, self._skipping = False, True
            if self.history:
                self.snapshot, self._picks_due = self.history[-1], True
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
        return self.playing

    @property
    def picks(self) -> dict[str, Solution]:
        """For the generation on screen, by the keys of `PICKS`. Only the last has a recommended one."""
        if self.snapshot is None:
            return {}
        if self.result is not None and self.at_end:
            return self.result.picks
        picks = {} if self.max_min is None else {"max-min": self.max_min.solution}
        return picks | {"max-modularity": work.most_modular(self.snapshot)}

    @property
    def confidence(self) -> Floats | None:
        """For each linked node, if the selected partition is the recommended one."""
        if self.result is None or self.selected is None:
            return None
        recommendation = self.result.recommendation
        return recommendation.confidence if self.selected.id == recommendation.solution.id else None

    def select(self, solution: Solution) -> None:
        self.jobs.pause("search", CLICK_SECONDS)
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
