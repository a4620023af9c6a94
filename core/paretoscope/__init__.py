"""Multi-objective community detection."""

from paretoscope.api import correlations, detect, evolve, score
from paretoscope.errors import InputError
from paretoscope.network import Network
from paretoscope.objectives import Objective
from paretoscope.reading import read

__all__ = ["InputError", "Network", "Objective", "correlations", "detect", "evolve", "read", "score"]
