"""The one place where the stages are strung together."""

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from operator import call

from paretoscope.choosing.nulls import NullFronts, null_search
from paretoscope.choosing.picks import max_min, max_modularity
from paretoscope.choosing.recommendation import recommend
from paretoscope.choosing.verdict import gather_evidence, give_verdict
from paretoscope.compiling import compile_kernels
from paretoscope.network.network import Network
from paretoscope.result import Result
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.history import History
from paretoscope.search.loop import endless_search
from paretoscope.search.solution import Snapshot, Solution
from paretoscope.settings import Settings


class Stage(StrEnum):
    """What a run is doing, in words."""

    SEARCHING = "Searching"
    NULLS = "Searching random networks"
    TESTING = "Refining and testing the answer"
    DONE = ""


@dataclass(frozen=True)
class Progress:
    """How far a run has come."""

    stage: Stage
    history: tuple[Snapshot, ...]
    null_fronts: NullFronts = ()
    result: Result | None = None

    @classmethod
    def of(cls, result: Result) -> "Progress":
        return cls(Stage.DONE, result.history, result.null_fronts, result)


class Run:
    """A search that can be stepped, stopped, concluded and continued.

    However it came to end at generation g, its result is that of a run with `generations=g`.
    """

    def __init__(self, network: Network, settings: Settings) -> None:
        self.network, self.settings = network, settings
        self.history = History()
        self.stopping = False
        """Set from any thread to end the search at its latest generation, and clear it to go on."""
        self._snapshots = endless_search(network, settings)
        self._evidence = cache(partial(gather_evidence, network, settings.seed))
        self._lock = threading.Lock()  # A dropped generator may still be in its step when the next starts.

    def generations(self, until: int | None = None) -> Iterator[Snapshot]:
        """The search alone, to its own end or to the generation `until`."""
        while True:
            yield (last := self._advance(until))
            if self._ends_at(last, until):
                return

    def steps(self, until: int | None = None) -> Iterator[Progress]:
        """Search as `generations` does, and conclude. The last step holds the result."""
        compile_kernels()
        settings = self.settings if until is None else replace(self.settings, generations=until)
        nulls = null_search(self.network, settings)
        null_fronts: NullFronts = ()
        last = self._advance(until)
        yield Progress(Stage.SEARCHING, self.history.snapshots)
        while not self._ends_at(last, until):
            # Side by side they keep the cores busiest, and there is a Max-Min choice to show on the way.
            both: list = [partial(self._advance, until), partial(next, nulls, null_fronts)]
            last, null_fronts = parallel_map(call, both)
            yield Progress(Stage.SEARCHING, self.history.snapshots, null_fronts)
        if not (last.finished if until is None else last.generation == until):
            settings = replace(settings, generations=last.generation)
            nulls = null_search(self.network, settings)
        history = self.history.snapshots
        for null_fronts in nulls:
            yield Progress(Stage.NULLS, history, null_fronts)
        yield Progress(Stage.TESTING, history, null_fronts)
        both = [self._evidence, partial(recommend, last.front, settings)]
        evidence, recommendation = parallel_map(call, both)
        verdict = give_verdict(evidence, self.network, recommendation.solution.labels)
        yield Progress.of(Result(self.network, settings, history, null_fronts, recommendation, verdict))

    def conclude(self) -> Result:
        """Take all the steps."""
        result = deque(self.steps(), maxlen=1)[0].result
        assert result is not None
        return result

    def pick(self, key: str) -> Solution:
        """One of `PICKS` once `generations` has ended, with only the work that this pick needs."""
        front = self.history.snapshots[-1].front
        if key == "max-min":
            null_fronts = deque(null_search(self.network, self.settings), maxlen=1)[0]
            return max_min(front, null_fronts, self.settings).solution
        if key == "recommended":
            return recommend(front, self.settings).solution
        return max_modularity(front, self.settings)

    def _advance(self, until: int | None) -> Snapshot:
        with self._lock:
            kept = self.history.snapshots
            if not kept or until is None or kept[-1].generation < until:
                self.history.append(next(self._snapshots))
            return self.history.snapshots[-1]

    def _ends_at(self, last: Snapshot, until: int | None) -> bool:
        return self.stopping or (last.finished if until is None else last.generation >= until)
