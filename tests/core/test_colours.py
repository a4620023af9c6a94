import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope.drawing.colours import (
    NO_COMMUNITY,
    PALETTE,
    SAFE_COLOURS,
    colour_communities,
    differing_nodes,
)
from paretoscope.partitions.numbering import by_size
from paretoscope.writing.view import view_of

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
DEFICIENCIES = {
    "none": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("deficiency", DEFICIENCIES)
def test_the_first_colours_stay_apart_for_colour_blind_viewers(deficiency):
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in PALETTE[:SAFE_COLOURS]]) / 255
    seen = 255 * np.clip(rgb**2.2 @ np.transpose(DEFICIENCIES[deficiency]), 0, 1) ** (1 / 2.2)
    gaps = np.linalg.norm(seen[:, None] - seen, axis=2)
    np.fill_diagonal(gaps, np.inf)
    okabe_ito = gaps[:7, :7].min()
    assert gaps.min() > 0.75 * okabe_ito > 20


def test_a_split_recolours_only_the_smaller_part():
    before = colour_communities(np.array([0, 0, 0, 0, 0, 1, 1, 1, 1]))
    after = colour_communities(np.array([1, 1, 1, 2, 2, 0, 0, 0, 0]), before)
    changed = np.array(before.of_nodes(9)) != np.array(after.of_nodes(9))
    assert np.flatnonzero(changed).tolist() == [3, 4]
    assert np.flatnonzero(differing_nodes(before.labels, after.labels)).tolist() == [3, 4]


@pytest.mark.parametrize("seed", range(20))
def test_no_colour_repeats_while_the_palette_lasts(seed):
    rng = np.random.default_rng(seed)
    counts = *rng.integers(1, 90, 2), rng.integers(1, len(PALETTE) + 1)
    first, second, labels = (by_size(rng.integers(count, size=200)) for count in counts)
    guide = colour_communities(first)
    colours = colour_communities(labels, guide, colour_communities(second, guide)).of_communities
    assert len(set(colours)) == labels.max() + 1


def test_renumbering_changes_no_colour():
    labels = np.arange(300) // 3
    guide = colour_communities(labels)
    assert colour_communities(99 - labels, guide).of_nodes(300) == guide.of_nodes(300)
    assert not differing_nodes(labels, 99 - labels).any()


def test_missing_and_isolated_nodes_are_grey():
    colouring = colour_communities(np.array([0, -1, 1]))
    assert colouring.of_nodes(4) == [PALETTE[0], NO_COMMUNITY, PALETTE[1], NO_COMMUNITY]
    assert [f"#{rgba >> 8:06x}" for rgba in colouring.rgba(4)] == colouring.of_nodes(4)


def test_the_recommended_pick_gets_the_safest_colours():
    result = ps.detect(nx.les_miserables_graph())
    recommended = result.picks["recommended"]
    colours = view_of(result).colouring(recommended).of_communities
    supported_first = sorted(range(len(colours)), key=lambda community: not result.supported[community])
    assert [colours[community] for community in supported_first] == list(PALETTE[: len(colours)])
