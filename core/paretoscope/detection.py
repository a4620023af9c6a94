"""The stages of a run, strung together."""

from collections.abc import Generator, Iterable, Sequence

from paretoscope.compiling import compile_kernels
from paretoscope.history import History
from paretoscope.jit import in_background
from paretoscope.network import Network
from paretoscope.nulls import NullFronts, null_search
from paretoscope.recommendation import recommend
from paretoscope.result import Result
from paretoscope.search import search
from paretoscope.settings import Settings
from paretoscope.solution import Snapshot
from paretoscope.verdict import Evidence, gather_evidence, give_verdict


def run(network: Network, settings: Settings, snapshots: Iterable[Snapshot] | None = None) -> Result:
    """Search, compare with null networks and conclude. To show progress, pass in a wrapped `search`."""
    compile_kernels()
    # The nulls do not depend on the search, and side by side the two keep the cores busiest.
    with in_background(_study_chance(network, settings)) as chance:
        history = History()
        for snapshot in search(network, settings) if snapshots is None else snapshots:
            history.append(snapshot)
        null_fronts, evidence = chance()
    return conclude(network, settings, history.snapshots, null_fronts, evidence)


def _study_chance(network: Network, settings: Settings) -> Generator[None, None, tuple[NullFronts, Evidence]]:
    latest: NullFronts = ()
    for null_fronts in null_search(network, settings):
        latest = null_fronts
        yield
    return latest, gather_evidence(network, settings.seed)


def conclude(
    network: Network,
    settings: Settings,
    history: Sequence[Snapshot],
    null_fronts: NullFronts,
    evidence: Evidence,
) -> Result:
    """The result of a search that ended with the last snapshot of `history`."""
    recommendation = recommend(history[-1].front, settings)
    verdict = give_verdict(evidence, network, recommendation.solution.labels)
    return Result(network, settings, tuple(history), null_fronts, recommendation, verdict)
