"""Colours that show which communities are supported, without keeping a click waiting."""

from collections.abc import Callable

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from paretoscope.drawing.colours import Colouring
from paretoscope.result import Result
from paretoscope.search.solution import Solution
from paretoscope_explorer.runtime.jobs import LARGE_EDGES, QUICK, once
from paretoscope_explorer.state import State

KEPT_COLOURINGS = 200


class SupportColours:
    """A small network's communities are tested at once. A large one's are greyed when a job has done so."""

    def __init__(self, state: State, on_news: Callable[[], object]) -> None:
        self._state, self._on_news = state, on_news
        self._result: Result | None = None
        self._known: LRUCache[int, Colouring] = LRUCache(KEPT_COLOURINGS)

    def of(self, solution: Solution) -> Colouring:
        state, result = self._state, self._state.playback.result
        if result is not self._result:
            self._result, self._known = result, LRUCache(KEPT_COLOURINGS)
        known, plain, job = self._known, state.workspace.colouring(solution), f"support {solution.id}"
        if result is None or solution.id in known:
            return known.get(solution.id, plain)

        def hear(supported: NDArray[np.bool_]) -> None:
            known[solution.id] = plain.with_support(supported)

        if solution.network.n_edges <= LARGE_EDGES:
            hear(result.verdict.supports(solution))
        elif job not in state.running and not state.playback.animating:
            steps = once(result.verdict.supports, solution)
            state.jobs.start(job, steps, hear, on_done=self._on_news, lane=QUICK)
        return known.get(solution.id, plain)
