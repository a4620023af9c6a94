"""Colours that name communities and show which are supported, without keeping a click waiting."""

from collections.abc import Callable

from cachetools import LRUCache

from paretoscope.communities.profile import Profile
from paretoscope.drawing.colours import Colouring
from paretoscope.search.solution import Solution
from paretoscope_explorer.runtime.jobs import LARGE_EDGES, QUICK, once
from paretoscope_explorer.state import State

KEPT_COLOURINGS = 200


class SupportColours:
    """A small network's communities are tested at once. A large one's wait for a job."""

    def __init__(self, state: State, on_news: Callable[[], object]) -> None:
        self._state, self._on_news = state, on_news
        self._basis: tuple[object, ...] = None, None, None
        self._known: LRUCache[int, Colouring] = LRUCache(KEPT_COLOURINGS)

    def of(self, solution: Solution) -> Colouring:
        state, result = self._state, self._state.playback.result
        attribute, given = state.attribute, state.workspace.given_names
        basis = result, attribute, given
        if any(new is not old for new, old in zip(basis, self._basis, strict=True)):
            self._basis, self._known = basis, LRUCache(KEPT_COLOURINGS)
        known, plain, job = self._known, state.workspace.colouring(solution), f"support {solution.id}"
        if result is None or solution.id in known:
            return known.get(solution.id, plain)

        def describe() -> Colouring:
            names = Profile(solution.network, solution.labels).names(attribute)
            greyed = plain.with_support(result.verdict.supports(solution))
            return greyed.with_names(names.with_given(given, solution.labels))

        def hear(colouring: Colouring) -> None:
            known[solution.id] = colouring

        if solution.network.n_edges <= LARGE_EDGES:
            hear(describe())
        elif job not in state.running and not state.playback.animating:
            state.jobs.start(job, once(describe), hear, on_done=self._on_news, lane=QUICK)
        return known.get(solution.id, plain)
