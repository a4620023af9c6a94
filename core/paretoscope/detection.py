"""The stages of a run, strung together."""

from collections import deque
from collections.abc import Iterable, Sequence

from paretoscope.history import History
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
    history = History()
    for snapshot in search(network, settings) if snapshots is None else snapshots:
        history.append(snapshot)
    null_fronts = deque(null_search(network, settings), maxlen=1)[0]
    return conclude(
        network, settings, history.snapshots, null_fronts, gather_evidence(network, settings.seed)
    )


def conclude(
    network: Network,
    settings: Settings,
    history: Sequence[Snapshot],
    null_fronts: NullFronts,
    evidence: Evidence,
) -> Result:
    """The result of a search that ended with the last snapshot of `history`."""
    recommendation = recommend(history[-1].front, settings)
    verdict = give_verdict(evidence, recommendation.solution.labels)
    return Result(network, settings, tuple(history), null_fronts, recommendation, verdict)
