"""Levels, a chosen count, support and confidence."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import paretoscope as ps
from paretoscope.choosing.triangles import unexplained_triangles
from paretoscope.examples.lfr import lfr
from paretoscope.partitions.agreement import rand_indices
from paretoscope_explorer.cli import main
from tests.benchmarks import suites
from tests.benchmarks.suites import ami, planted, rightly_placed
from tests.core.reference import communities_of


@pytest.mark.parametrize("seed", [20, 21])
def test_all_three_levels_of_a_planted_hierarchy_are_on_offer(seed):
    network = suites.hierarchy(seed)
    result = ps.detect(network, seed=seed)
    for span in (1, 4, 16):
        assert max(ami(level.labels, planted(network) // span) for level in result.levels) >= 0.95
    counts = [level.n_communities for level in result.levels]
    assert counts == sorted(set(counts))
    assert len(counts) <= 5
    assert result.picks["recommended"] in result.levels
    assert all(0 <= level.stability <= 1 for level in result.levels)


def test_two_sparse_halves_are_found_and_supported():
    result = ps.detect(nx.planted_partition_graph(2, 1000, 0.004, 0.0002, seed=3))
    labels = result.picks["recommended"].labels
    assert ami(labels, result.network.ids[: len(labels)].astype(int) // 1000) >= 0.85
    assert [community for community, clear in result.supported.items() if clear] == [0, 1]


def test_the_two_way_split_of_the_karate_club_is_a_level():
    graph = nx.karate_club_graph()
    clubs = pd.factorize(np.array([club for _, club in graph.nodes(data="club")]))[0]
    assert ami(ps.detect(graph).levels[0].labels, clubs) > 0.8


def test_geometry_is_not_cut_into_crumbs():
    images, digits = load_digits(return_X_y=True)
    result = ps.detect(kneighbors_graph(images[1::2], 12))
    assert ami(result.picks["recommended"].labels, digits[1::2]) > 0.83
    assert result.picks["recommended"].n_communities <= 14


@pytest.mark.parametrize("seed", range(3))
def test_weighted_hubs_do_not_swallow_les_miserables(seed):
    graph = nx.les_miserables_graph()
    result = ps.detect(graph, seed=seed)
    communities = communities_of(result.partition)
    assert max(map(len, communities)) <= 0.45 * len(graph)
    best = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=seed))
    assert nx.community.modularity(graph, communities) >= 0.92 * best
    assert result.partition["Myriel"] != result.partition["Thenardier"]
    assert result.picks["max-min"].n_communities <= len(graph) / 5


@pytest.mark.parametrize("count", [1, 2, 3, 7, 20, 60, 77])
def test_a_chosen_count_is_met_exactly(count):
    result = ps.detect(nx.les_miserables_graph(), n_communities=count)
    assert len(set(result.partition.values())) == count
    assert result.picks["recommended"] in result.levels
    assert len(result.levels) <= 5


def test_a_chosen_count_finds_that_level_and_crumbs_do_not_use_it_up():
    network = suites.hierarchy(5)
    graph = suites.to_networkx(network)
    graph.add_edges_from((1000 + 2 * pair, 1001 + 2 * pair) for pair in range(9))
    labels = ps.detect(graph, n_communities=4).picks["recommended"].labels
    assert labels.max() == 3
    assert ami(labels[:640], planted(network) // 16) > 0.99


@pytest.mark.parametrize(("count", "words"), [(0, "whole number"), (2.5, "whole number"), (35, "34 linked")])
def test_an_impossible_count_is_refused(count, words):
    with pytest.raises(ps.InputError, match=words):
        ps.detect(nx.karate_club_graph(), n_communities=count)


@pytest.mark.parametrize("clique", [20, 50])
def test_in_noise_with_a_clique_only_the_clique_is_supported(clique):
    result = ps.detect(suites.noise_with_clique(2000, 10000, clique, seed=7))
    clear = np.array([result.supported[result.partition[node]] for node in range(2000 + clique)])
    assert clear[2000:].all()
    assert clear[:2000].mean() <= 0.05
    assert str(result.verdict).startswith("1 clear community; the rest is no better than chance")


@pytest.mark.parametrize("kind", suites.MODULAR_FOR_FREE)
def test_what_looks_modular_for_free_is_not_endorsed(kind):
    rng = np.random.default_rng(5)
    results = [ps.detect(suites.MODULAR_FOR_FREE[kind](rng)) for _ in range(5)]
    assert sum(each.verdict.has_communities or any(each.supported.values()) for each in results) <= 1


def test_a_close_case_is_called_borderline():
    verdict = ps.detect(nx.ring_of_cliques(30, 3)).verdict
    assert (verdict.kind, str(verdict)[:17]) == ("borderline", "A borderline case")


def test_confidence_is_low_where_the_communities_change_with_the_seed():
    one, other = (ps.detect(nx.grid_2d_graph(40, 40), seed=seed).recommendation for seed in (0, 1))
    stays = rightly_placed(one.solution.labels, other.solution.labels)
    assert one.confidence.mean() < 0.7
    assert (~stays & (one.confidence >= 0.9)).mean() < 0.01
    assert (ps.detect(lfr(1000, 0.3, seed=8)).recommendation.confidence >= 0.9).mean() >= 0.9


def test_a_node_between_two_cliques_has_the_other_as_its_runner_up():
    graph = nx.disjoint_union_all([nx.complete_graph(8)] * 3)
    graph.add_edges_from(("torn", node) for node in (0, 1, 2, 8, 9, 10))
    result = ps.detect(graph)
    assert result.runner_up.keys() == {"torn"}
    other, chance = result.runner_up["torn"]
    assert {result.partition["torn"], other} == {result.partition[0], result.partition[8]}
    assert 0.2 <= chance <= min(result.confidence["torn"], 1 - result.confidence["torn"])


@pytest.mark.parametrize("seed", range(5))
def test_internal_density_stays_within_bounds_and_sees_weights_on_a_complete_graph(seed):
    rng = np.random.default_rng(seed)
    pairs = nx.complete_graph(12).edges
    graph = nx.Graph((u, v, {"weight": rng.lognormal() * (50 if u // 4 == v // 4 else 1)}) for u, v in pairs)
    heavy, light = (
        ps.score(graph, partition)["internal_density"]
        for partition in ({node: node // 4 for node in graph}, {node: node % 4 for node in graph})
    )
    assert 0 <= heavy < 0.5 < light <= 1


@pytest.mark.parametrize("seed", range(3))
def test_rand_indices_equal_scikit_learn(seed):
    rows = np.random.default_rng(seed).integers([[2], [5], [40]], size=(3, 60)).astype(np.int32)
    others = rows[[0, 0, 2, 1]]
    expected = [[adjusted_rand_score(row, other) for other in others] for row in rows]
    assert rand_indices(rows, others) == pytest.approx(np.array(expected))


def test_unexplained_triangles_equal_the_traces_of_the_dense_matrices():
    network, labels = ps.read(nx.karate_club_graph()), (np.arange(34) % 3).astype(np.int32)
    adjacency = nx.to_numpy_array(nx.karate_club_graph(), range(34))
    traces = []
    for matrix in (adjacency, np.eye(3)[labels].T @ adjacency @ np.eye(3)[labels]):
        walk = matrix / matrix.sum(axis=1, keepdims=True)
        traces.append(np.array([np.trace(walk @ walk), np.trace(walk @ walk @ walk)]))
    squares, cubes = traces[0] - traces[1]
    assert unexplained_triangles(network.graph, labels, 0) == pytest.approx(cubes / squares)


def test_levels_are_exported_and_saved(tmp_path, capsys):
    nx.write_gml(nx.les_miserables_graph(), file := tmp_path / "novel.gml")
    outputs = ["--export", "levels", str(tmp_path / "levels.csv"), "--out", str(tmp_path / "run.paretoscope")]
    assert main(["detect", str(file), "--communities", "3", *outputs]) == 0
    result, saved = ps.detect(file, n_communities=3), ps.load_run(tmp_path / "run.paretoscope").result
    table = pd.read_csv(tmp_path / "levels.csv", index_col="node")
    for number, (level, reopened) in enumerate(zip(result.levels, saved.levels, strict=True), 1):
        assert table[f"level_{number}"].to_dict() == level.partition == reopened.partition
        assert reopened.stability == level.stability
    assert table["runner_up"].dropna().to_dict() == {node: each[0] for node, each in result.runner_up.items()}
    assert (saved.runner_up, saved.supported, saved.verdict) == (
        result.runner_up,
        result.supported,
        result.verdict,
    )
    assert saved.settings == result.settings
    assert saved.picks["recommended"] in saved.levels


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spread", [0, 1, 30, 200])
def test_any_tiny_network_with_any_weights_gets_a_sound_answer(spread):
    rng = np.random.default_rng(spread)
    for seed in range(25):
        size = int(rng.integers(2, 14))
        pairs = nx.gnm_random_graph(size, int(rng.integers(1, size**2)), seed=rng).edges
        network = ps.read([(*pair, 10.0 ** rng.uniform(-spread, spread)) for pair in pairs])
        count = int(rng.integers(network.n_linked + 1)) * (seed % 2) or None
        result = ps.detect(network, seed=seed, n_communities=count, generations=2)
        assert all(0 <= chance <= 1 for chance in result.confidence.values())
        assert result.picks["recommended"] in result.levels
        assert count in (None, result.picks["recommended"].n_communities)
        assert result.supported.keys() == set(result.partition.values())
