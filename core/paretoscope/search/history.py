"""The generations of a run, in bounded memory."""

from collections import Counter

from paretoscope.search.budgets import HISTORY_BYTES
from paretoscope.search.solution import Snapshot, Solution

_SOLUTION_BYTES = 500  # The objects around a label array.
_SLOT_BYTES = 16  # A place in a population and in a front.


class History:
    """Keeps every generation while they fit, and then evenly spaced ones with the first and last."""

    def __init__(self, budget: int = HISTORY_BYTES) -> None:
        self.snapshots: tuple[Snapshot, ...] = ()
        self._budget = budget
        self._stride = 1
        self._uses: Counter[Solution] = Counter()
        self._slots = 0

    @property
    def nbytes(self) -> int:
        labels = next((solution.labels.nbytes for solution in self._uses), 0)
        return len(self._uses) * (labels + _SOLUTION_BYTES) + self._slots * _SLOT_BYTES

    def append(self, snapshot: Snapshot) -> None:
        self._uses.update(snapshot.population)
        self._slots += len(snapshot.population)
        kept = [*self.snapshots, snapshot]
        if len(kept) > 2 and kept[-2].generation % self._stride:
            self._release(kept.pop(-2))
        while len(kept) > 2 and self.nbytes > self._budget:
            self._stride *= 2
            for between in [each for each in kept[1:-1] if each.generation % self._stride]:
                kept.remove(between)
                self._release(between)
        self.snapshots = tuple(kept)

    def _release(self, snapshot: Snapshot) -> None:
        self._slots -= len(snapshot.population)
        self._uses.subtract(snapshot.population)
        for solution in snapshot.population:
            if not self._uses[solution]:
                del self._uses[solution]
