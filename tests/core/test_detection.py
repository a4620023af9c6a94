import doctest

import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope import api
from paretoscope.choosing.blockmodel import Costs, best_merges, count_blocks, fit, no_votes, sample
from paretoscope.choosing.rewiring import NullNetworks
from paretoscope.choosing.verdict import gather_evidence
from paretoscope.examples.lfr import lfr
from paretoscope.partitions.peers import PEERS
from paretoscope.runtime.threads import parallel_map
from paretoscope.search.moves import aggregate, louvain
from tests.benchmarks.suites import ami, planted, random_networks, rightly_placed
from tests.core.reference import TWO_TRIANGLES, communities_of


@pytest.mark.parametrize("mixing", [0.3, 0.5])
@pytest.mark.parametrize("seed", range(3))
def test_max_min_and_the_recommended_pick_find_planted_communities(mixing, seed):
    network = lfr(1000, mixing, seed=seed)
    result = ps.detect(network, seed=seed)
    assert ami(result.picks["max-min"].labels, planted(network)) >= 0.97
    assert ami(result.picks["recommended"].labels, planted(network)) >= 0.99
    assert str(result.verdict).startswith(f"{planted(network).max() + 1} communities, far stronger")


def test_refinement_beats_every_front_point_on_a_hard_network_and_knows_its_doubts():
    network = lfr(1000, 0.7, sizes=(10, 50), seed=5)
    result, truth = ps.detect(network), planted(network)
    labels, confidence = result.picks["recommended"].labels, result.recommendation.confidence
    assert ami(labels, truth) > max(0.9, *(ami(point.labels, truth) + 0.02 for point in result.front))
    right = rightly_placed(labels, truth)
    assert right[confidence >= 0.9].mean() >= 0.9 > right[confidence < 0.7].mean()


def test_known_groups_never_reach_the_answer():
    network = lfr(400, 0.6, sizes=(20, 60))
    bare = nx.Graph(zip(network.sources.tolist(), network.targets.tolist(), strict=True))
    assert ps.detect(bare).confidence == ps.detect(network).confidence


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("graph", "optimum"), [(nx.karate_club_graph(), 0.419790), (nx.les_miserables_graph(), 0.560008)]
)
def test_max_modularity_reaches_the_known_optimum(graph, optimum, seed):
    partition = ps.detect(ps.read(graph, weight=False), seed=seed).picks["max-modularity"].partition
    assert nx.community.modularity(graph, communities_of(partition), None) == pytest.approx(optimum, abs=1e-6)


@pytest.mark.parametrize(
    ("graph", "expected", "has_communities"),
    [
        (nx.Graph(TWO_TRIANGLES), ["abc", "def"], False),
        (nx.Graph({"p": "q", "r": "s", "y": "", "z": ""}), ["pq", "rs", "y", "z"], False),
        (nx.path_graph(2), [range(2)], False),
        (nx.star_graph(8), [range(9)], False),
        (nx.complete_graph(7), [range(7)], False),
        (nx.caveman_graph(25, 3), [range(i, i + 3) for i in range(0, 75, 3)], True),
        (nx.ring_of_cliques(100, 4), [range(i, i + 4) for i in range(0, 400, 4)], True),
    ],
)
def test_plain_cases_get_the_plain_answer(graph, expected, has_communities):
    result = ps.detect(graph)
    assert communities_of(result.partition) == set(map(frozenset, expected))
    assert result.verdict.has_communities == has_communities
    assert result.confidence.keys() == set(graph)
    assert result.community_confidence.keys() == set(result.partition.values())
    assert all(0.5 < chance <= 1 for chance in result.confidence.values())


@pytest.mark.parametrize("seed", range(4))
def test_recommended_communities_are_connected(seed):
    graph = nx.les_miserables_graph()
    partition = ps.detect(ps.read(graph, weight=False), seed=seed).partition
    assert all(nx.is_connected(graph.subgraph(members)) for members in communities_of(partition))


def test_weights_alone_can_hold_the_communities():
    rng = np.random.default_rng(0)
    pairs = nx.complete_graph(60).edges
    result = ps.detect(nx.Graph((u, v, {"weight": rng.random() + 0.4 * (u % 3 == v % 3)}) for u, v in pairs))
    assert communities_of(result.partition) == {frozenset(range(first, 60, 3)) for first in range(3)}
    assert result.verdict.has_communities


def test_hubs_and_triangles_do_not_collapse_the_answer():
    graph = nx.powerlaw_cluster_graph(400, 4, 0.9, seed=1)
    picks = ps.detect(graph).picks
    assert picks["recommended"].values[0] > 0.55 * picks["max-modularity"].values[0]


def test_the_verdict_rarely_cries_wolf():
    networks = random_networks(60, seed=7, sizes=(30, 400))
    assert sum(gather_evidence(NullNetworks(network, 0)).has_communities for _, network in networks) <= 3


def test_noise_still_gets_a_partition():
    result = ps.detect(nx.gnm_random_graph(300, 1500, seed=1))
    assert str(result.verdict).startswith("No evidence of communities")
    assert len(result.partition) == 300


def test_the_verdict_says_when_the_objectives_missed_the_communities():
    verdict = ps.detect(lfr(300, 0.2, sizes=(20, 60)), objectives=("conductance", "expansion")).verdict
    assert verdict.has_communities
    assert "this answer misses them" in str(verdict)


def test_the_sampler_keeps_its_sums_and_proposed_merges_raise_the_fit():
    graph, costs = ps.read(nx.les_miserables_graph()).graph, Costs(0.5, 0.5, 0.9, 2.0)
    labels = louvain(graph, 4, 4, 0)
    start, blocks = labels.copy(), count_blocks(graph, labels)
    sample(graph, labels, blocks, costs.evidence, 5, no_votes(0), 0)
    assert (labels != start).any()
    for kept, recounted in zip(blocks, count_blocks(graph, labels), strict=True):
        assert kept[: len(recounted)] == pytest.approx(recounted, abs=1e-9)
    blocks = count_blocks(graph, start)
    partners, _ = best_merges(
        aggregate(graph, graph.strengths, start, len(blocks.sizes), 0.0)[0], blocks, costs
    )
    merges = [(one, other) for one, other in enumerate(partners.tolist()) if one != other]
    assert merges
    for one, other in merges:
        assert fit(count_blocks(graph, np.where(start == one, other, start)), costs) > fit(blocks, costs)


@pytest.mark.parametrize("name", PEERS)
def test_reference_algorithms_repeat_and_find_easy_communities(name):
    easy, noise = lfr(300, 0.1, sizes=(20, 60)), ps.read(nx.gnm_random_graph(200, 400, seed=1))
    assert ami(PEERS[name](easy, 0), planted(easy)) > 0.99
    assert np.array_equal(PEERS[name](noise, 3), PEERS[name](noise, 3))


def test_parallel_work_nests_keeps_order_and_passes_errors_on():
    assert parallel_map(lambda i: parallel_map(lambda j: i * j, range(3)), range(3))[2] == [0, 2, 4]
    with pytest.raises(ZeroDivisionError):
        parallel_map(lambda i: 1 / i, range(-20, 20))


def test_the_examples_in_docstrings_hold():
    failed, attempted = doctest.testmod(api)
    assert attempted > failed == 0
