from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import paretoscope as ps
from paretoscope.choosing.nulls import null_network
from paretoscope.choosing.picks import max_min
from paretoscope.search.solution import Solution
from paretoscope.settings import make_settings


def edges_of(network):
    return frozenset(zip(network.sources.tolist(), network.targets.tolist(), strict=True))


@pytest.mark.parametrize("model", ["degrees", "gnm"])
@pytest.mark.parametrize(
    "graph", [nx.les_miserables_graph(), nx.star_graph(6), nx.complete_graph(5), nx.path_graph(2)]
)
def test_a_null_network_is_simple_and_keeps_what_its_model_says(model, graph):
    network = ps.read(graph)
    for seed in range(5):
        null = null_network(network, model, seed)
        assert len(edges_of(null)) == network.n_edges
        assert (null.sources < null.targets).all()
        assert (null.graph.strengths > 0).all()
        if model == "degrees":
            assert np.array_equal(null.graph.indptr, network.graph.indptr)
        if network.weights is not None:
            assert sorted(null.weights) == sorted(network.weights)
            assert len(edges_of(null) & edges_of(network)) < network.n_edges / 3


def test_rewiring_draws_evenly_from_all_graphs_with_the_degrees():
    network = ps.read(nx.cycle_graph(6))
    drawn = Counter(edges_of(null_network(network, "degrees", seed)) for seed in range(2100))
    assert len(drawn) == 70  # Sixty labelled six-cycles, and ten pairs of triangles.
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


def points(*values):
    return [Solution(None, None, np.array(pair, float), position) for position, pair in enumerate(values)]


def test_max_min_takes_the_point_farthest_from_its_nearest_null_point():
    nulls = [np.array([[0, 0], [9, 0.0]]), np.array([[3, 1.0]])]
    choice = max_min(points((0, 2), (3, 5), (10, 0)), nulls, make_settings("paper"))
    assert (choice.solution.id, choice.distance, choice.nearest_null.tolist()) == (1, 4, [3, 1])
    assert choice.wins.tolist() == [0, 0.5, 0.5]


@pytest.mark.parametrize(("preset", "winners"), [("best", {1}), ("paper", {0, 1, 2})])
def test_only_the_raw_distance_depends_on_units(preset, winners):
    front, null = np.array([[0, 10], [8, 8], [10, 0.0]]), np.zeros((1, 2))
    units = [(1, 1), (1000, 1), (1, 1000)]
    assert {
        max_min(points(*front * unit), [null], make_settings(preset)).solution.id for unit in units
    } == winners
