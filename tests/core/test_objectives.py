import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope.objectives.table import OBJECTIVES, evaluate
from paretoscope.partitions.numbering import by_size, renumber
from paretoscope.search.locus import random_partitions
from tests.core import reference

WORKED = {
    "abc def": [0.2857, 0.6667, 0.2222, 0.5079, 0.6667, 0.2222, 0, 0.3571, 17.5920, 5.3333, 0],
    "ab cdef": [0.7, 1.5, 0.5, 1.0929, 1.1667, 0.6667, 0.25, 0.1224, 23.1363, 2.75, 0.3333],
}


@pytest.mark.parametrize("groups", WORKED)
def test_worked_values(groups):
    partition = {node: group for group in groups.split() for node in group}
    scores = ps.score(nx.Graph(reference.TWO_TRIANGLES), partition, preset="paper")
    assert list(scores.values()) == pytest.approx(WORKED[groups], abs=5e-5)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("preset", ["best", "paper"])
def test_objectives_equal_plain_networkx(preset, weighted):
    for seed in range(60):
        graph, partition = reference.random_case(seed, weighted)
        expected = reference.objectives(graph, partition, size_weighted=preset == "best")
        assert ps.score(graph, partition, preset) == pytest.approx(expected, abs=1e-8), seed


@pytest.mark.parametrize("count", [5, 16, 34, 43])
@pytest.mark.parametrize("weight", [False, None])
def test_a_batch_scores_as_its_rows_do_alone(weight, count):
    network = ps.read(nx.les_miserables_graph(), weight=weight)
    rows = random_partitions(network.graph, np.arange(count), multiscale=True)
    renumber(rows)
    objectives = list(OBJECTIVES.values())
    alone = [evaluate(network, row[None], objectives, "mean")[0] for row in rows]
    assert np.array_equal(evaluate(network, rows, objectives, "mean"), alone)


def test_the_unit_of_the_weights_does_not_matter():
    graph = nx.les_miserables_graph()
    scaled = nx.Graph((u, v, {"weight": w * 3.7e-9}) for u, v, w in graph.edges(data="weight"))
    result = ps.detect(graph)
    assert ps.detect(scaled).partition == result.partition
    assert ps.score(scaled, result.partition) == pytest.approx(ps.score(graph, result.partition))


def test_a_partition_must_cover_the_linked_nodes():
    with pytest.raises(ps.InputError, match="no community for node 'c'"):
        ps.score(nx.Graph(["ab", "bc"]), {"a": 0, "b": 0})


def test_communities_are_numbered_largest_first_and_equal_partitions_share_a_key():
    assert by_size(np.array([7, 3, 3, 9, 9, 9, 5])).tolist() == [2, 1, 1, 0, 0, 0, 3]
    same, renamed, other = renumber(np.array([[0, 0, 1, 2], [3, 3, 0, 1], [0, 1, 1, 2]], np.int32))
    assert same == renamed != other
