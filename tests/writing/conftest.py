import networkx as nx
import pytest

import paretoscope as ps
from paretoscope.writing.view import view_of
from tests.reading.samples import TRIANGLES

HOSTILE = {
    "b": "<img src=x onerror=\"document.title='hacked'\">",
    "c": "=1+1",
    "e": "</script>$\\alpha",
    "f": "Zoë",
}


@pytest.fixture(scope="session")
def view():
    """Two weighted triangles and a lone node, with names and attributes that are awkward to write."""
    graph = nx.Graph(name="<b>R&D</b> $1^$")
    graph.add_weighted_edges_from((u, v, 0.1 if u + v == "cd" else 2.5) for u, v in TRIANGLES)
    graph.add_node("a", team="R&D", community="old")
    graph.add_node("lone")
    return view_of(ps.detect(nx.relabel_nodes(graph, HOSTILE)))


@pytest.fixture(scope="session")
def karate():
    return view_of(ps.detect(nx.karate_club_graph()))
