import os
import random
import subprocess
import sys
from itertools import islice

import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from paretoscope.objectives.table import OBJECTIVES, signs
from paretoscope.search import locus, pareto
from paretoscope.search.history import History
from paretoscope.search.loop import endless_search
from paretoscope.search.moves import louvain
from paretoscope.search.solution import values_of
from paretoscope.settings import make_settings
from tests.benchmarks.pairs import hypervolume_ratio
from tests.core.reference import communities_of


def front_ids(snapshot):
    return [point.id for point in snapshot.front]


@pytest.mark.parametrize("preset", ["best", "paper"])
@pytest.mark.parametrize("objectives", [["O8"], ["O1", "O10"], ["O5", "O9", "O11"], list(OBJECTIVES)])
def test_every_front_is_distinct_undominated_and_truly_scored(preset, objectives):
    graph = nx.karate_club_graph()
    snapshots = list(ps.evolve(graph, preset, objectives=objectives, population=20, generations=4))
    assert [snapshot.generation for snapshot in snapshots] == [0, 1, 2, 3, 4]
    for snapshot in snapshots:
        direction = signs(snapshot.settings.objectives)
        assert len({frozenset(communities_of(each.partition)) for each in snapshot.front}) == len(
            snapshot.front
        )
        for member in snapshot.population:
            assert not pareto.dominates(
                member.values * direction, values_of(snapshot.front) * direction
            ).any()
    for point in snapshots[-1].front[:5]:
        scores = ps.score(graph, point.partition, preset)
        assert point.values.tolist() == pytest.approx(
            [scores[each.key] for each in snapshot.settings.objectives]
        )
    assert snapshots[-1].hypervolume > snapshots[0].hypervolume


@pytest.mark.parametrize("options", [{}, {"preset": "paper", "generations": 5}])
def test_row_order_does_not_matter_and_the_seed_does(options):
    edges = list(nx.les_miserables_graph().edges(data=True))
    shuffled = [(v, u, data) for u, v, data in random.Random(1).sample(edges, len(edges))]
    one, other = ps.detect(nx.Graph(edges), **options), ps.detect(nx.Graph(shuffled), **options)
    assert front_ids(one) == front_ids(other)
    assert (one.confidence, one.verdict) == (other.confidence, other.verdict)
    assert front_ids(one) != front_ids(ps.detect(nx.Graph(edges), seed=1, **options))


def test_the_thread_count_does_not_matter():
    script = (
        "import networkx as nx, paretoscope as ps\n"
        "graph = nx.planted_partition_graph(10, 50, 0.15, 0.02, seed=1)\n"
        "for options in ({}, {'preset': 'paper', 'generations': 5}):\n"
        "    result = ps.detect(graph, **options)\n"
        "    print([p.id for p in result.front], result.max_min.distance)\n"
        "    print(result.confidence, [result.verdict])\n"
    )
    one, five = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"NUMBA_NUM_THREADS": threads}
        )
        for threads in "15"
    )
    assert one == five
    assert one.count(b"Evidence") == 2


def test_guided_search_stops_by_itself_and_running_longer_equals_a_longer_run():
    network = lfr(300, 0.3, sizes=(20, 60))
    settled = list(ps.evolve(network))[-1].generation
    assert 2 < settled < 40
    longer = list(islice(endless_search(network, make_settings()), settled + 4))[-1]
    assert front_ids(longer) == front_ids(list(ps.evolve(network, generations=settled + 3))[-1])


@pytest.mark.parametrize("pair", [("O1", "O8"), ("O7", "O11"), ("O9", "O10")])
def test_guided_search_is_no_worse_than_the_published_operators(pair):
    assert hypervolume_ratio(lfr(500, 0.5, seed=2), pair, seed=0) >= 1


def test_a_plain_function_is_an_objective():
    def largest_community(network, labels):
        return np.bincount(labels).max()

    result = ps.detect(nx.karate_club_graph(), objectives=("modularity", largest_community), generations=3)
    assert len(result.front) > 2
    for point in result.front:
        assert point.values[1] == max(map(len, communities_of(point.partition)))


def test_a_genotype_decodes_to_the_components_of_its_genes():
    genotypes = np.random.default_rng(0).integers(60, size=(50, 60), dtype=np.uint32)
    genotypes[0] = np.roll(np.arange(60), 1)
    for genes, labels in zip(genotypes, locus.decode(genotypes), strict=True):
        components = nx.connected_components(nx.Graph(enumerate(genes.tolist())))
        assert communities_of(dict(enumerate(labels))) == set(map(frozenset, components))


def test_locus_children_follow_the_published_rates_and_name_only_neighbours():
    network = ps.read(nx.complete_graph(200))
    parents = locus.random_genotypes(network.graph, np.arange(2), 0.0)
    children = locus.offspring(network.graph, parents, np.tile([0, 1], (2000, 1)), np.arange(2000))
    assert (children != np.arange(200)).all()
    assert ((children == parents[1]).mean(axis=1) > 0.3).mean() == pytest.approx(0.6, abs=0.04)
    assert ((children != parents[0]) & (children != parents[1])).any(axis=1).mean() == pytest.approx(
        0.4, abs=0.04
    )


@pytest.mark.parametrize("resolution", [0.5, 1, 3])
def test_repair_is_as_good_as_networkx_louvain(resolution):
    graph = nx.les_miserables_graph()
    network = ps.read(graph)
    ours = [
        communities_of(network.partition(louvain(network.graph, resolution, 8, seed))) for seed in range(5)
    ]
    theirs = [nx.community.louvain_communities(graph, resolution=resolution, seed=seed) for seed in range(5)]
    quality = [
        np.mean([nx.community.modularity(graph, each, "weight", resolution) for each in runs])
        for runs in (ours, theirs)
    ]
    assert quality[0] > quality[1] - 0.005


def test_history_thins_evenly_to_stay_in_its_budget():
    history = History(budget=100_000)
    for snapshot in ps.evolve(lfr(300, 0.3, sizes=(20, 60)), "paper", population=10, generations=101):
        history.append(snapshot)
    kept = [snapshot.generation for snapshot in history.snapshots]
    assert (kept[0], kept[-1]) == (0, 101)
    assert 2 < len(kept) < 30
    assert len(set(np.diff(kept[:-1]))) == 1
    members = {member for snapshot in history.snapshots for member in snapshot.population}
    assert sum(member.labels.nbytes for member in members) <= 100_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "fast"}, "no preset 'fast'"),
        ({"objectives": ("modularity", "densty")}, "no objective 'densty'"),
        ({"objectives": ("O8", "Modularity")}, "chosen twice"),
        ({"objectives": ()}, "1 to 11 objectives"),
        ({"objectives": [lambda network, labels: np.nan]}, "finite number"),
        ({"population": 1}, "population must be"),
        ({"generations": 2.5}, "generations must be"),
        ({"seed": -1}, "seed must be"),
        ({"combine": "median"}, "mean or sum"),
    ],
)
def test_a_bad_setting_is_named(options, message):
    with pytest.raises(ps.InputError, match=message):
        ps.detect(nx.karate_club_graph(), **options)
