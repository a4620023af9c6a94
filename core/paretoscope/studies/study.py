"""A study: contestants x networks x seeds, which can be stopped and resumed."""

import hashlib
import os
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import Any

from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.reading import read
from paretoscope.runtime.workers import WarmPool, run_locally
from paretoscope.studies.cluster import run_on_cluster
from paretoscope.studies.contestants import DEFAULT_CONTESTANTS, Contestant, contestant
from paretoscope.studies.journal import Journal
from paretoscope.studies.problems import Problem, make_problem
from paretoscope.studies.results import Results, Trial
from paretoscope.studies.trial import run_trial
from paretoscope.text import counted

JOURNAL = "study.sqlite"
SLOW_SECONDS = 3600
MAX_RUNS = 100_000
MAX_WORKERS = 256

AnyContestant = str | Contestant | Callable[[Network, int], Any]
Contestants = AnyContestant | Iterable[AnyContestant] | Mapping[str, AnyContestant]


class Study:
    """Every contestant on every network with every seed.

    `networks` and `contestants` are each one, a list, or a mapping from names. A network is anything that
    `read` takes, or one of `lfr_sweep`; it is scored against the attribute `groups`, or else its likeliest.
    `seeds` is a count or the seeds themselves. With a `folder`, finished runs are kept there, and a later
    study reuses any that it shares.

    >>> study = Study(["a.gml", "b.gml"], ["nsga-net", my_function], folder="runs")  # doctest: +SKIP
    >>> study.run().compare("ami").ranking  # doctest: +SKIP
    """

    def __init__(
        self,
        networks: Any,
        contestants: Contestants = DEFAULT_CONTESTANTS,
        seeds: int | Iterable[int] = 10,
        *,
        groups: str | None = None,
        folder: str | os.PathLike[str] | Journal | None = None,
    ) -> None:
        self.contestants = [contestant(each, name) for name, each in _named(contestants)]
        self.problems = _distinctly_named([_problem(each, name, groups) for name, each in _named(networks)])
        if not self.contestants or not self.problems:
            raise InputError("A study needs at least one contestant and one network.")
        name, count = Counter(each.name for each in self.contestants).most_common(1)[0]
        if count > 1:
            raise InputError(
                f"Two contestants are named {name!r}. Leave one out, or give them different names."
            )
        self.seeds = _seeds(seeds, MAX_RUNS // (len(self.contestants) * len(self.problems)))
        if not isinstance(folder, Journal):
            folder = Journal(None if folder is None else Path(folder).expanduser() / JOURNAL)
        self._journal = folder
        # Seed by seed, so that a study stopped early has some of every contestant on every network.
        trials = (
            Trial(each, problem, seed)
            for seed in self.seeds
            for problem in self.problems
            for each in self.contestants
        )
        self._trials = [(_key(trial), trial) for trial in trials]
        self._errors: dict[str, str] = {}

    @property
    def results(self) -> Results:
        """What has ended so far, also after an interruption."""
        return self._results(self._journal.find(key for key, _ in self._trials))

    def estimate(self) -> dict[str, float]:
        """For each contestant, a rough guess at the seconds on one core that its unfinished runs need."""
        seconds = dict.fromkeys((each.name for each in self.contestants), 0.0)
        for trial in self._unfinished().values():
            if trial.contestant.seconds is not None:
                seconds[trial.contestant.name] += trial.contestant.seconds(trial.problem.network)
        return seconds

    def warnings(self) -> list[str]:
        """A sentence for each contestant that would take an hour or more."""
        return [
            f"{name} would run for about {duration(seconds)}."
            for name, seconds in self.estimate().items()
            if seconds >= SLOW_SECONDS
        ]

    def run(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        *,
        allow_slow: bool = False,
        progress: bool = True,
    ) -> Results:
        """Make the unfinished runs, and try again those that failed.

        They go to `workers` local processes, by default one for each core, or to the Dask cluster whose
        `scheduler` address is given. A contestant that would take hours is refused unless `allow_slow`.
        """
        from tqdm import tqdm

        if (warnings := self.warnings()) and not allow_slow:
            raise InputError(f"{' '.join(warnings)} Leave it out, or pass allow_slow=True.")
        with closing(self.stream(workers, scheduler)) as stream:
            results = next(stream)
            with tqdm(
                total=results.planned,
                initial=results.ended,
                unit="run",
                mininterval=0.2 if sys.stderr.isatty() else 2,
                disable=not progress,
            ) as bar:
                if progress and (damaged := len(self._journal.damaged)):
                    bar.write(f"Making again {counted(damaged, 'run')} whose record is damaged.", bar.fp)
                reported: set[tuple[str, str]] = set()
                for results in stream:
                    if results.ended > bar.n:
                        bar.update(results.ended - bar.n)
                    for trial, error in results.failed if progress else ():
                        if (trial.contestant.name, error) not in reported:
                            reported.add((trial.contestant.name, error))
                            bar.write(
                                f"{trial.contestant.name} failed on {trial.problem.name}: {error}", bar.fp
                            )
        return results

    def stream(
        self, workers: int | None = None, scheduler: str | None = None, warm_pool: WarmPool | None = None
    ) -> Generator[Results, None, None]:
        """Yield the results so far, several times a second. Closing the generator kills the local workers."""
        if workers is not None and not (isinstance(workers, Integral) and 1 <= workers <= MAX_WORKERS):
            raise InputError(f"workers must be a whole number from 1 to {MAX_WORKERS}, not {workers!r}.")
        self._errors = {}
        records = self._journal.find(key for key, _ in self._trials)
        tasks = {key: partial(run_trial, *trial) for key, trial in self._unfinished().items()}
        if tasks:
            self._journal.check_writable()
        yield (results := self._results(records))
        if not tasks:
            return
        with closing(
            run_on_cluster(tasks, scheduler) if scheduler else run_locally(tasks, workers, warm_pool)
        ) as runner:
            unlisted = 0
            for batch in runner:
                for key, record, error in batch:
                    if error is None:
                        self._journal.add(key, record)
                        records[key] = record
                    else:
                        self._errors[key] = error
                unlisted += len(batch)
                # Listing all runs after each one would take quadratic time.
                if unlisted > len(tasks) // 1000 or (unlisted and not batch):
                    results, unlisted = self._results(records), 0
                yield results
        yield self._results(records) if unlisted else results

    def _unfinished(self) -> dict[str, Trial]:
        finished = self._journal.find(key for key, _ in self._trials)
        return {key: trial for key, trial in self._trials if key not in finished}

    def _results(self, records: Mapping[str, Any]) -> Results:
        return Results(
            [(trial, records[key]) for key, trial in self._trials if key in records],
            [(trial, self._errors[key]) for key, trial in self._trials if key in self._errors],
            self.problems,
            len(self._trials),
        )


def duration(seconds: float) -> str:
    """A rough length of time, in the largest unit of which there are two."""
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{float(f'{seconds / length:.2g}'):,.0f} {unit}"
    return f"{max(seconds, 2):.0f} seconds"


def _key(trial: Trial) -> str:
    seed = None if trial.contestant.deterministic else trial.seed
    return hashlib.sha256(
        repr((trial.contestant.identity, trial.problem.fingerprint, seed)).encode()
    ).hexdigest()


def _named(given: Any) -> list[tuple[str | None, Any]]:
    if isinstance(given, Mapping):
        return [(str(name), each) for name, each in given.items()]
    # Graphs and tables can be iterated too, but are each one network.
    return [(None, each) for each in (given if isinstance(given, list | tuple | Iterator) else [given])]


def _problem(source: Any, name: str | None, groups: str | None) -> Problem:
    if isinstance(source, Problem):
        return source if name is None else replace(source, name=name)
    return make_problem(read(source), name, groups)


def _distinctly_named(problems: list[Problem]) -> list[Problem]:
    """Files in different folders, and unnamed graphs, may share a name."""
    named: dict[str, Problem] = {}
    for problem in problems:
        name, copy = problem.name, 1
        while name in named:
            copy += 1
            name = f"{problem.name} ({copy})"
        named[name] = replace(problem, name=name) if copy > 1 else problem
    return list(named.values())


def _seeds(seeds: int | Iterable[int], most: int) -> list[int]:
    wanted = range(seeds) if isinstance(seeds, int | Integral) else seeds
    chosen = list(islice(wanted, most + 1)) if isinstance(wanted, Iterable) else []
    if len(chosen) > most:
        raise InputError(f"The study is too large: the limit is {MAX_RUNS:,} runs.")
    if not chosen or not all(isinstance(seed, Integral) and 0 <= seed <= 2**53 for seed in chosen):
        raise InputError(f"seeds must be a count of 1 or more, or whole numbers from 0, not {seeds!r}.")
    return list(dict.fromkeys(map(int, chosen)))
