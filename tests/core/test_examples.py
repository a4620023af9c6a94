import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope.layout import usual_positions


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "weighted", "groups"),
    [
        ("karate", 34, 78, False, "club"),
        ("les-miserables", 77, 254, True, None),
        ("dolphins", 62, 159, False, "group"),
        ("football", 115, 613, False, "conference"),
        ("polbooks", 105, 441, False, "leaning"),
        ("uk-faculty", 81, 577, True, "school"),
        ("us-airports", 755, 4623, True, "state"),
    ],
)
def test_each_is_whole_and_credited(name, nodes, edges, weighted, groups):
    network = ps.example(name)
    assert (network.n_nodes, network.n_edges, network.weights is not None) == (nodes, edges, weighted)
    assert next(iter(network.known_groups), None) == groups
    assert "Credit: " in str(network.report) and "Terms: " in str(network.report)


def test_les_miserables_has_its_weights():
    assert ps.example("les-miserables").weights.sum() == nx.les_miserables_graph().size("weight")


def test_airports_are_drawn_on_their_map():
    network = ps.example("us-airports")
    place = dict(zip(network.ids, usual_positions(network), strict=True))
    assert np.diff([place[code][0] for code in ("GUM", "HNL", "LAX", "DEN", "ORD", "JFK", "SJU")]).min() > 0
    assert np.diff([place[code][1] for code in ("MIA", "ATL", "ORD", "ANC")]).min() > 0


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ps.InputError, match="Choose from karate, les-miserables"):
        ps.example("soccer")
