import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from paretoscope.search.correlation import relation, study_correlations
from paretoscope.settings import make_settings


def test_the_paper_preset_shows_the_papers_groups_and_negative_pairs():
    matrix = ps.correlations(lfr(1000, 0.3), "paper")
    for group in (matrix.columns[:4], matrix.columns[4:7]):
        assert (matrix.loc[group, group] > 0.9).all(axis=None)
    assert relation(matrix.at["modularity", "internal_density"]) == "negative"
    assert relation(matrix.at["community_score", "internal_density"]) == "negative"


def test_the_matrix_is_the_mean_r_of_the_repeats_with_lower_as_better():
    steps = list(study_correlations(ps.read(nx.les_miserables_graph()), make_settings()))
    assert [step.finished for step in steps] == [False] * (len(steps) - 1) + [True]
    turned = steps[-1].samples.copy()
    turned[["modularity", "community_score"]] *= -1
    repeats = turned.groupby(np.arange(len(turned)) // len(steps[0].samples))
    assert steps[-1].matrix.to_numpy() == pytest.approx(np.mean([part.corr() for _, part in repeats], axis=0))
    strengths = [steps[-1].matrix.at[pair] for pair in steps[-1].negative_pairs()]
    assert strengths == sorted(strengths)
    assert strengths[-1] <= -0.3


def test_a_constant_objective_is_undefined():
    matrix = ps.correlations(nx.star_graph(8), "paper")
    assert {relation(r) for r in matrix.to_numpy().ravel()} == {"undefined"}
