"""The study that a browser asks for, and the job that runs it. It can name no path and no scheduler."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.runtime.threads import THREADS
from paretoscope.runtime.workers import WarmPool
from paretoscope.studies.contestants import CONTESTANTS, DEFAULT_CONTESTANTS, Contestant, contestant
from paretoscope.studies.journal import Journal
from paretoscope.studies.problems import Problem, lfr_sweep, make_problem
from paretoscope.studies.results import Results
from paretoscope.studies.study import Study, duration
from paretoscope.studies.trial import rehearse

MAX_SEEDS = 100
MAX_CONTESTANTS = 14
MAX_FILES = 20
SWEEP_SIZES = (250, 1_000, 5_000)
QUICK_SECONDS = 20
"""A study that needs less starts without being asked for."""
_SECONDS_FOR_A_WORKER = 5  # About what it takes to start one.
_SECONDS_BETWEEN_TRIES = 0.2
_turns = threading.BoundedSemaphore(max(2, THREADS // 2))
"""How many studies the server runs at once, however many tabs are open."""
WARM_POOL = WarmPool(partial(rehearse, *map(contestant, DEFAULT_CONTESTANTS)))


def _roster() -> tuple[Contestant, ...]:
    keys = dict.fromkeys([*DEFAULT_CONTESTANTS, "nsga-net:paper", *CONTESTANTS])
    return tuple(map(contestant, keys))


@dataclass(frozen=True)
class Plan:
    roster: tuple[Contestant, ...] = field(default_factory=_roster)
    chosen: frozenset[int] = frozenset(range(len(DEFAULT_CONTESTANTS)))
    """Places in the roster."""
    loaded: bool = True
    groups: str | None = None
    """The loaded network's known groups; None for its likeliest."""
    files: tuple[Network, ...] = ()
    sweep: bool = False
    sweep_nodes: int = SWEEP_SIZES[0]
    seeds: int = 20

    def __post_init__(self) -> None:
        if not 1 <= self.seeds <= MAX_SEEDS:
            raise InputError(f"Choose 1 to {MAX_SEEDS} seeds. The command `paretoscope study` takes more.")
        if len(self.roster) > MAX_CONTESTANTS or len(self.files) > MAX_FILES:
            raise InputError(
                f"The page takes {MAX_CONTESTANTS} contestants and {MAX_FILES} files. "
                "The command `paretoscope study` takes more."
            )
        if self.sweep_nodes not in SWEEP_SIZES:
            raise InputError(f"A sweep has one of these sizes: {', '.join(map(str, SWEEP_SIZES))}.")

    @property
    def contestants(self) -> list[Contestant]:
        return [each for place, each in enumerate(self.roster) if place in self.chosen]

    def adding(self, entrant: Contestant) -> "Plan":
        """With one more contestant chosen. It takes the place of an added one that is no longer chosen."""
        names = [each.name for each in self.roster]
        spare = sorted(set(range(len(_roster()), len(names))) - self.chosen)
        place = names.index(entrant.name) if entrant.name in names else [*spare, len(names)][0]
        roster = (*self.roster[:place], entrant, *self.roster[place + 1 :])
        return replace(self, roster=roster, chosen=self.chosen | {place})

    def setup(self, network: Network | None) -> Hashable:
        """Equal for two plans that make the same runs."""
        network = network if self.loaded else None
        groups = network and (self._groups_in(network) or next(iter(network.known_groups), None))
        names = tuple(each.name for each in self.contestants)
        return names, network, groups, self.files, self.sweep and self.sweep_nodes, self.seeds

    def _groups_in(self, network: Network) -> str | None:
        return self.groups if self.groups in network.known_groups else None

    def study(self, network: Network | None, journal: Journal) -> Study:
        if len(self.contestants) < 2:
            raise InputError("Choose at least two contestants.")
        problems: list[Problem] = [make_problem(each) for each in self.files]
        if self.loaded and network is not None:
            problems.insert(0, make_problem(network, groups=self._groups_in(network)))
        if self.sweep:
            problems += lfr_sweep(n_nodes=self.sweep_nodes)
        if not problems:
            raise InputError("Choose at least one network.")
        return Study(problems, self.contestants, self.seeds, folder=journal)


@dataclass(frozen=True)
class Held:
    """Why a study has not started."""

    reason: str
    needs_consent: bool = False


def run_plan(
    plan: Plan, network: Network | None, journal: Journal, *, asked: bool, allow_slow: bool
) -> Iterator[Results | Held]:
    study = plan.study(network, journal)
    seconds = sum(study.estimate().values())
    workers = max(1, min(THREADS, int(seconds / _SECONDS_FOR_A_WORKER)))
    if not asked and seconds > QUICK_SECONDS:
        yield Held(f"This would take about {duration(seconds / workers)}.")
        return
    if (warnings := study.warnings()) and not allow_slow:
        yield Held(" ".join(warnings), needs_consent=True)
        return
    while not _turns.acquire(timeout=_SECONDS_BETWEEN_TRIES):
        yield Held("Waiting for other comparisons on this server…")
    try:
        with closing(study.stream(workers, warm_pool=WARM_POOL)) as stream:
            yield from stream
    finally:
        _turns.release()
