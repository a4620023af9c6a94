import itertools
import math
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from paretoscope.objectives.table import score_labels
from paretoscope.partitions.numbering import by_size
from paretoscope.studies import info
from paretoscope.studies.contestants import CONTESTANTS, contestant, gacd, moga_net, nsga_net
from paretoscope.studies.problems import lfr_sweep, make_problem
from paretoscope.studies.trial import TRACE_COLUMNS, run_trial

SMALL = {"population": 20, "generations": 25}
EVERYONE = [
    nsga_net(),
    nsga_net(preset="paper", **SMALL),
    gacd(**SMALL),
    gacd("O9", "best"),
    moga_net(**SMALL),
    *(contestant(key) for key in list(CONTESTANTS)[3:]),
]
KARATE = ps.read(nx.karate_club_graph(), weight=False)
TRIANGLES = ps.read(nx.Graph(["ab", "bc", "ac", "de", "ef", "df", "cd"]))


def solve(entrant, network, seed=0):
    return list(entrant.solve(network, seed))[-1].labels()


def description_length(network, labels):
    return score_labels(network, by_size(labels), "sum")["description_length"]


@pytest.mark.parametrize("entrant", EVERYONE, ids=lambda each: each.name)
def test_every_contestant_partitions_awkward_networks_and_repeats_itself(entrant):
    lonely = nx.Graph(["pq", "rs"])
    lonely.add_nodes_from("yz")
    for graph in (
        nx.path_graph(2),
        nx.star_graph(5),
        nx.complete_graph(5),
        lonely,
        nx.les_miserables_graph(),
    ):
        network = ps.read(graph)
        labels = solve(entrant, network)
        assert len(labels) == network.n_linked
        assert set(labels) == set(range(labels.max() + 1))
        assert solve(entrant, network).tolist() == labels.tolist()
    if entrant.deterministic:
        assert solve(entrant, network, seed=1).tolist() == labels.tolist()


@pytest.mark.parametrize("entrant", EVERYONE, ids=lambda each: each.name)
def test_every_contestant_finds_separate_cliques(entrant):
    network = ps.read(nx.caveman_graph(3, 6))
    assert by_size(solve(entrant, network)).tolist() == np.repeat(range(3), 6).tolist()


@pytest.mark.parametrize("key", ["nsga-net", "gacd", "girvan-newman", "gn-fast", "leiden", "infomap"])
def test_a_heavy_edge_is_a_strong_tie(key):
    graph = nx.cycle_graph(6)
    for heavy in ([(0, 1), (2, 3), (4, 5)], [(1, 2), (3, 4), (0, 5)]):
        nx.set_edge_attributes(graph, {edge: 30 if edge in heavy else 1 for edge in graph.edges}, "weight")
        network = ps.read(graph)
        partition = network.partition(solve(contestant(key), network))
        assert len(set(partition.values())) == 3
        assert all(partition[one] == partition[other] for one, other in heavy)


@pytest.mark.parametrize(("key", "modularity"), [("girvan-newman", 0.4013), ("gn-fast", 0.3807)])
def test_the_classics_reach_their_known_modularity_on_karate(key, modularity):
    assert score_labels(KARATE, solve(contestant(key), KARATE), "sum")["modularity"] == pytest.approx(
        modularity, abs=1e-4
    )


@pytest.mark.parametrize("preset", ["best", "paper"])
@pytest.mark.parametrize("pick", ["recommended", "max-min", "max-modularity"])
def test_nsga_net_gives_what_detect_gives(preset, pick):
    options = SMALL if preset == "paper" else {}
    expected = ps.detect(KARATE, preset, seed=3, **options).picks[pick].labels
    assert solve(nsga_net(preset=preset, pick=pick, **options), KARATE, 3).tolist() == expected.tolist()


def test_infos_predicted_changes_equal_the_recomputed_ones():
    network = ps.read(nx.les_miserables_graph())
    start = by_size(np.random.default_rng(0).integers(12, size=network.n_linked))
    blocks = info.make_blocks(network, start)
    change = info.anneal(network.graph, blocks, info.TEMPERATURES, 1)
    bits = description_length(network, blocks.labels) - description_length(network, start)
    assert change / math.log(2) == pytest.approx(bits)

    costs = info.merge_costs(info.make_blocks(network, start)) / math.log(2)
    merged = [description_length(network, np.where(start == other, 0, start)) for other in range(1, 12)]
    assert np.diff(costs[0, 1:]) == pytest.approx(np.diff(merged))


def test_info_finds_the_shortest_description_of_small_networks():
    for graph in (
        nx.barbell_graph(4, 0),
        nx.complete_bipartite_graph(3, 5),
        nx.gnm_random_graph(8, 14, seed=1),
    ):
        network = ps.read(graph)
        everything = itertools.product([0], *[range(3)] * (network.n_linked - 1))
        shortest = min(description_length(network, np.array(labels)) for labels in everything)
        assert description_length(network, solve(contestant("info"), network)) <= shortest + 1e-9


def test_info_describes_a_planted_network_as_briefly_as_its_own_groups_do():
    network = lfr(500, 0.4, seed=1)
    planted = description_length(network, network.known_groups["group"])
    assert description_length(network, solve(contestant("info"), network)) <= planted + 1e-6


def test_a_trial_is_scored_as_scikit_learn_and_networkx_score_it():
    graph = nx.karate_club_graph()
    del graph.nodes[5]["club"]
    network, entrant = ps.read(graph), nsga_net(preset="paper", population=20, generations=60)
    trace = pd.DataFrame(run_trial(entrant, make_problem(network), 2)["trace"], columns=TRACE_COLUMNS)
    partition = network.partition(solve(entrant, network, 2))
    pairs = [(partition[node], club) for node, club in nx.get_node_attributes(graph, "club").items()]
    scorers = (
        metrics.adjusted_mutual_info_score,
        metrics.normalized_mutual_info_score,
        metrics.adjusted_rand_score,
    )
    expected = [scorer(*zip(*pairs, strict=True)) for scorer in scorers]
    expected.append(nx.community.modularity(graph, nx.utils.groups(partition).values()))
    assert trace.iloc[-1][["ami", "nmi", "ari", "modularity"]].tolist() == pytest.approx(expected)
    assert trace["evaluations"].iloc[[0, 1, -1]].tolist() == [20, 40, 20 * 61]
    assert trace["seconds"].is_monotonic_increasing
    assert len(trace) < 30


@pytest.mark.parametrize(
    "answer",
    [
        dict(zip("fedcba", "xxxyyy", strict=True)),
        pd.Series([1, 0, 1, 0, 1, 0], list("fcebda")),
        [set("abc"), set("def")],
        iter([list("def"), list("abc")]),
        np.array([7, 7, 7, -1, -1, -1]),
        list("xxxyyy"),
        TRIANGLES.to_igraph().community_fastgreedy().as_clustering(),
    ],
)
def test_a_plain_function_may_return_any_usual_form(answer):
    from paretoscope.partitions.forms import to_labels

    assert by_size(to_labels(TRIANGLES, answer)).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "must return a partition"),
        ([0, 1], "must return"),
        ({"a": 0}, "node 'b'"),
        ([set("abcd"), set("def")], "overlap"),
    ],
)
def test_a_wrong_answer_is_explained(answer, message):
    with pytest.raises(ps.InputError, match=message):
        solve(contestant(lambda network, seed: answer), TRIANGLES)


def test_a_generator_function_leaves_a_trace():
    def improving(network, seed):
        yield [0] * 6
        yield [0, 0, 0, 1, 1, 1]

    trace = run_trial(contestant(improving), make_problem(TRIANGLES), 0)["trace"]
    assert [row[TRACE_COLUMNS.index("modularity")] for row in trace] == pytest.approx([0, 5 / 14])


def test_an_objective_may_be_a_plain_function():
    def far_from_three(network, labels):
        return abs(labels.max() + 1 - 3)

    entrant = gacd(far_from_three, **SMALL)
    assert entrant.name.startswith("GACD far_from_three")
    assert solve(entrant, KARATE).max() + 1 == 3


def test_contestants_by_text():
    assert contestant("NSGA-Net:paper:O10+internal_density").name == "NSGA-Net O10+O11 (as published)"
    assert contestant("nsga-net:max-min").identity == nsga_net(pick="max-min").identity != nsga_net().identity
    assert contestant("gacd:O9:generations=50").budget == "Locus genes, population 200, 50 generations"
    assert contestant("GN Fast").name == "GN Fast"


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("louvain", "Choose from nsga-net"),
        ("leiden:paper", "no option 'paper'"),
        ("gacd:O8+O9", "no objective"),
        ("gacd:population=many", "whole number"),
        ("nsga-net:speed=3", "no option"),
        (lambda network: None, "two arguments"),
    ],
)
def test_bad_contestants_are_refused(wanted, message):
    with pytest.raises(ps.InputError, match=message):
        contestant(wanted)


def test_a_functions_identity_follows_its_code_and_what_it_is_given():
    def split(network, seed, parts):
        return np.arange(network.n_linked) % parts

    functions = [partial(split, parts=2), partial(split, parts=3), lambda n, s: [0], lambda n, s: [1]]
    assert len({contestant(function).identity for function in functions}) == 4
    assert contestant(partial(split, parts=2)).identity == contestant(functions[0]).identity


@pytest.mark.parametrize("n_nodes", [60, 100, 499])
def test_small_sweeps_have_several_communities(n_nodes):
    problems = lfr_sweep([0.6, 0.1], n_nodes, networks=2)
    assert [problem.mixing for problem in problems] == [0.1, 0.1, 0.6, 0.6]
    assert len({problem.fingerprint for problem in problems}) == 4
    assert all(problem.truth.max() >= 2 for problem in problems)


@pytest.mark.parametrize("shape", [{}, {"sizes": (30, 80)}, {"mean_degree": 3}])
def test_a_sweep_has_the_groups_and_mixing_that_it_names(shape):
    for problem in lfr_sweep([0, 0.05, 0.3, 0.7, 1], 100, networks=4, **shape):
        network, truth = problem.network, problem.truth
        assert len(set(truth)) > 1
        assert abs(np.mean(truth[network.sources] != truth[network.targets]) - problem.mixing) <= 0.05
        assert f"mixing {problem.mixing:g}" in problem.name


def test_a_sweep_of_one_group_is_refused():
    with pytest.raises(ps.InputError, match="one group"):
        lfr_sweep([0.3], 100, sizes=(90, 100))
