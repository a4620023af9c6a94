"""The generators that run as background jobs. They touch no state."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from paretoscope import layout
from paretoscope.arrays import Floats, Labels
from paretoscope.correlation import Correlations, study_correlations
from paretoscope.detection import conclude
from paretoscope.history import History
from paretoscope.network import Network
from paretoscope.nulls import NullFronts, null_search
from paretoscope.picks import max_modularity
from paretoscope.references import REFERENCES
from paretoscope.result import Result
from paretoscope.search import endless_search
from paretoscope.settings import Settings
from paretoscope.solution import Snapshot, Solution, make_solution
from paretoscope.verdict import Evidence, gather_evidence
from paretoscope_explorer.jobs import LARGE_EDGES
from paretoscope_explorer.sharing import recall, recall_run, remember, remember_run
from paretoscope_explorer.workers import Worker

NEWS_SECONDS = 0.3
"""Quick work is heard from only this often, which leaves the page free for clicks."""
IN_THREAD_EDGES = 2_000
"""Up to here igraph holds the interpreter for milliseconds, far less than a process takes to start."""

_workers = Worker(), Worker()  # The second is for large networks, so that small ones never wait for them.
_most_modular: WeakKeyDictionary[Snapshot, Solution] = WeakKeyDictionary()


@dataclass(frozen=True)
class Progress:
    """How far a run has come."""

    stage: str
    history: tuple[Snapshot, ...]
    null_fronts: NullFronts = ()
    result: Result | None = None


class Run:
    """The steps of `detect`, in a form that can be watched, cut short and continued.

    One seed gives one result, so a `shared` run that another tab has finished is not made again.
    """

    def __init__(self, network: Network, settings: Settings, shared: bool = False) -> None:
        self._network, self._settings, self._shared = network, settings, shared
        self._snapshots = endless_search(network, settings)
        self._history = History()
        self._evidence: Evidence | None = None
        self._lock = threading.Lock()  # A stopped job may still be in its last step when the next one starts.
        self.cut_short = False

    def steps(self, until: int | None = None) -> Iterator[Progress]:
        """Search to the end, or to the generation `until`, and conclude."""
        settings = self._settings if until is None else replace(self._settings, generations=until)
        nulls = null_search(self._network, settings)
        null_fronts: NullFronts = ()
        while True:
            if not self.cut_short and (known := recall_run(self._network, settings)):
                yield Progress("", known.history, known.null_fronts, known)
                return
            last = self._advance(until)
            if self._network.n_edges > LARGE_EDGES:
                most_modular(last)
            yield Progress("Searching", self._history.snapshots, null_fronts)
            if last.finished if until is None else last.generation == until:
                break
            if self.cut_short or (until is not None and last.generation > until):
                settings = replace(settings, generations=last.generation)
                nulls = null_search(self._network, settings)
                break
            # In step with the search, so that there is a Max-Min choice to show while it runs.
            null_fronts = next(nulls, null_fronts)
        history = self._history.snapshots
        for null_fronts in nulls:
            yield Progress("Searching random networks", history, null_fronts)
        yield Progress("Testing against chance", history, null_fronts)
        self._evidence = self._evidence or gather_evidence(self._network, settings.seed)
        yield Progress("Refining the answer", history, null_fronts)
        result = conclude(self._network, settings, history, null_fronts, self._evidence)
        deque(result.picks, 0)  # Cached here, off the page's thread.
        if self._shared:
            remember_run(result, self._history.nbytes)
        yield Progress("", history, null_fronts, result)

    def _advance(self, until: int | None) -> Snapshot:
        with self._lock:
            kept = self._history.snapshots
            if not kept or until is None or kept[-1].generation < until:
                self._history.append(next(self._snapshots))
            return self._history.snapshots[-1]


def lay_out(network: Network) -> Iterator[float | Floats]:
    """Yield the share done, and at last the positions."""
    positions = recall(network, "layout")
    if positions is None:
        positions = remember(network, "layout", (yield from layout.settle(network)))
    yield positions


def giving_way(steps: Iterator[Any], while_true: Callable[[], bool]) -> Iterator[Any]:
    """Take the first step, and the rest only while no more urgent work is under way."""
    for step in steps:
        yield step
        while while_true():
            time.sleep(0.05)
            yield step


def study_key(settings: Settings) -> Hashable:
    """All that the Pearson study depends on."""
    return settings.seed, settings.combine, settings.sampling


def correlate(network: Network, settings: Settings) -> Iterator[Correlations]:
    """Yield the Pearson study as it sharpens."""
    if (known := recall(network, study_key(settings))) is not None:
        yield known
        return
    due = 0.0
    for study in study_correlations(network, settings):
        if study.finished:
            yield remember(network, study_key(settings), study)
        elif time.monotonic() > due:
            due = time.monotonic() + NEWS_SECONDS
            yield study


def find_references(network: Network, seed: int) -> Iterator[tuple[str, Labels] | None]:
    """Yield the partition of each reference algorithm, and None while waiting."""
    for name, algorithm in REFERENCES.items():
        labels = recall(network, (name, seed))
        if labels is None and network.n_edges <= IN_THREAD_EDGES:
            labels = algorithm(network, seed)
        elif labels is None:
            bare = Network(network.ids[:0], network.sources, network.targets, network.weights)
            labels = yield from _workers[network.n_edges > LARGE_EDGES].call(partial(algorithm, bare, seed))
        yield name, remember(network, (name, seed), labels)


def prepare(network: Network, settings: Settings) -> None:
    """Do all that a tab does on opening a built-in network, for tabs to share."""
    for steps in (
        lay_out(network),
        correlate(network, settings),
        Run(network, settings, shared=True).steps(),
        find_references(network, settings.seed),
    ):
        deque(steps, 0)


def place(
    network: Network, settings: Settings, references: Mapping[str, Labels], pins: Sequence[Sequence[Solution]]
) -> tuple[dict[str, Solution], tuple[tuple[Solution, ...], ...]]:
    """Put the partitions of other algorithms and of other runs on the axes of this one."""
    return (
        {name: make_solution(network, labels, settings) for name, labels in references.items()},
        tuple(tuple(make_solution(network, each.labels, settings) for each in pin) for pin in pins),
    )


def most_modular(snapshot: Snapshot) -> Solution:
    """Remembered, because it scores the whole front when modularity is not an objective."""
    if snapshot not in _most_modular:
        _most_modular[snapshot] = max_modularity(snapshot.front, snapshot.settings)
    return _most_modular[snapshot]
