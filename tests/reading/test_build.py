import networkx as nx
import numpy as np
import pandas as pd
import pytest

from paretoscope import InputError, read, score
from paretoscope.network.build import build_network, subnetwork
from tests.reading.samples import edges, load


@pytest.mark.parametrize("seed", range(10))
def test_order_of_rows_and_nodes_and_the_type_of_ids_change_no_bit(seed):
    rng = np.random.default_rng(seed)
    ends, weights = rng.integers(12, size=(2, 400)), rng.lognormal(0, 4, 400)
    ids = rng.choice(2000, 15, replace=False).tolist()
    first = build_network(ids, *ends, weights)

    rows, nodes, flipped = rng.permutation(400), rng.permutation(15), rng.random(400) < 0.5
    moved = np.argsort(nodes)[np.where(flipped, ends[::-1], ends)][:, rows]
    second = build_network([str(ids[node]) for node in nodes], *moved, weights[rows])
    assert list(edges(second).items()) == list(edges(first).items())
    assert second.ids.tolist() == [str(node) for node in sorted(ids[:12]) + sorted(ids[12:])]

    totals = pd.Series(weights).groupby([*np.sort(np.array(ids)[ends], axis=0)]).sum()
    assert edges(first) == pytest.approx({f"{u}-{v}": total for (u, v), total in totals.items() if u != v})


@pytest.mark.parametrize("seed", range(5))
def test_components_agree_with_networkx(seed):
    graph = nx.gnm_random_graph(60, 40, seed=seed)
    report, largest = read(graph).report, read(graph, largest_component=True)
    assert report.isolated == nx.number_of_isolates(graph)
    assert report.components + report.isolated == nx.number_connected_components(graph)
    assert set(largest.ids) == max(nx.connected_components(graph), key=len)


def test_a_subnetwork_keeps_weights_and_attributes():
    network = load("a,b,1 / b,c,2 / c,d,3 / d,e,4", nodes=dict(zip("abcde", "vwxyz", strict=True)))
    part = subnetwork(network, np.array([0, 2, 3]))
    assert (edges(part), part.attributes["group"].tolist()) == ({"c-d": 3}, ["x", "y", "v"])
    with pytest.raises(InputError, match="No usable edges"):
        subnetwork(network, np.array([True, False, True, False, False]))


def test_a_network_cannot_be_changed():
    network = load("a,b,1 / b,c,2", nodes={"a": 1, "b": 1, "c": 2})
    for array in (
        network.ids,
        network.sources,
        network.weights,
        network.names,
        network.known_groups["group"],
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    table = network.attributes
    table.loc[0, "group"] = 9
    assert network.attributes["group"].tolist() == [1, 1, 2]


def test_a_partition_may_use_numbers_for_the_ids_of_a_file():
    assert score(load("1,2 / 3,4"), {1: 0, 2: 0, 3: 1, 4: 1})["modularity"] == pytest.approx(0.5)


def test_weights_too_large_to_sum():
    with pytest.raises(InputError, match="too large"):
        load("a,b,1e308 / a,b,1e308")
