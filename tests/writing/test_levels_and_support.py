"""Levels and support, as tables and figures show them."""

import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope.drawing.colours import PALETTE, UNSUPPORTED_KEY
from paretoscope.drawing.levels import stability_layers
from paretoscope.drawing.styles import MARKS
from paretoscope.writing import frames
from paretoscope.writing.exports import EXPORTS
from paretoscope.writing.view import view_of
from tests.benchmarks.suites import noise_with_clique


@pytest.fixture(scope="module")
def clique():
    return view_of(ps.detect(noise_with_clique(300, 1500, 15, seed=0)))


def test_only_the_clique_keeps_its_colour(clique):
    colours = clique.drawn_colouring(clique.selected).of_nodes(315)
    by_node = dict(zip(clique.network.ids.tolist(), colours, strict=True))
    assert {by_node[node] for node in range(300, 315)} == {PALETTE[0]}
    assert {by_node[node] for node in range(300)}.isdisjoint(PALETTE)
    assert set(frames.findings(clique).color) <= set(PALETTE)


def test_a_figure_explains_its_greyed_communities(clique):
    assert UNSUPPORTED_KEY in EXPORTS["network-plot"].writers["svg"](clique).decode()


def test_the_tables_say_which_communities_are_supported(clique):
    result = clique.result
    for table in (
        ps.community_table(result),
        ps.community_table(result, result.partition),
        frames.communities_table(clique),
    ):
        assert table["size"][table.supported].tolist() == [15]
    assert "supported" not in ps.community_table(result.network, result.partition)


def test_each_level_stands_at_its_count_and_stability():
    result = ps.detect(nx.les_miserables_graph())
    layers = stability_layers(result, result.levels[-1])
    marks = layers["levels"], layers[MARKS["recommended"]]
    drawn = sorted(point for each in marks for point in zip(np.exp(each["x"]), each["y"], strict=True))
    assert len(drawn) > 1
    assert np.allclose(drawn, [(level.n_communities, level.stability) for level in result.levels])
    assert layers["selected"]["y"].tolist() == [result.levels[-1].stability]
