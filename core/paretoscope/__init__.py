"""Multi-objective community detection."""

from paretoscope.api import attribute_test, correlations, detect, evolve, explore, score
from paretoscope.choosing.levels import Level
from paretoscope.communities import community_table
from paretoscope.comparison import compare
from paretoscope.errors import InputError
from paretoscope.examples.real import example
from paretoscope.network.network import Network
from paretoscope.objectives.table import Objective
from paretoscope.reading import Upload, read
from paretoscope.result import Result
from paretoscope.search.solution import Solution
from paretoscope.studies.contestants import Contestant, gacd, moga_net, nsga_net
from paretoscope.studies.problems import lfr_sweep
from paretoscope.studies.study import Study
from paretoscope.writing.exports import export
from paretoscope.writing.saved_runs import load_run

__all__ = [
    "Contestant",
    "InputError",
    "Level",
    "Network",
    "Objective",
    "Result",
    "Solution",
    "Study",
    "Upload",
    "attribute_test",
    "community_table",
    "compare",
    "correlations",
    "detect",
    "evolve",
    "example",
    "explore",
    "export",
    "gacd",
    "lfr_sweep",
    "load_run",
    "moga_net",
    "nsga_net",
    "read",
    "score",
]
