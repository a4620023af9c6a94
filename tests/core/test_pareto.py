from itertools import combinations

import numpy as np
import pytest
from pymoo.indicators.hv import HV
from pymoo.util.nds.fast_non_dominated_sort import fast_non_dominated_sort
from sklearn import metrics

from paretoscope.partitions.agreement import agreement
from paretoscope.search import pareto


def volume_by_inclusion_and_exclusion(points, corner):
    subsets = (subset for size in range(1, len(points) + 1) for subset in combinations(points, size))
    return sum((-1) ** (len(s) + 1) * np.maximum(corner - np.max(s, axis=0), 0).prod() for s in subsets)


@pytest.mark.parametrize("dimensions", [1, 2, 3, 11])
def test_ranks_agree_with_pymoo(dimensions):
    for seed in range(10):
        costs = np.random.default_rng(seed).integers(6, size=(40, dimensions)).astype(float)
        rank = pareto.ranks(costs)
        found = [np.flatnonzero(rank == level).tolist() for level in range(rank.max() + 1)]
        assert found == [sorted(front) for front in fast_non_dominated_sort(costs)]


@pytest.mark.parametrize(
    ("dimensions", "tolerance"), [(1, 1e-9), (2, 1e-9), (5, 1e-9), (7, 0.05), (11, 0.15)]
)
def test_hypervolume_agrees_with_independent_values(dimensions, tolerance):
    scales = 10.0 ** np.arange(dimensions)
    for seed in range(5):
        costs = np.random.default_rng(seed).random((8, dimensions)) * scales
        found = pareto.hypervolume(costs, 0.97 * scales)
        assert found == pytest.approx(volume_by_inclusion_and_exclusion(costs, 0.97 * scales), rel=tolerance)
        if dimensions > 1:
            assert found == pytest.approx(HV(ref_point=0.97 * scales)(costs), rel=tolerance)


def test_crowding_is_the_box_between_neighbours_of_equal_rank():
    costs = np.array([[0, 10], [1, 6], [3, 5], [4, 0], [5, 11.0]])
    distance = pareto.crowding(costs, pareto.ranks(costs))
    assert distance.tolist() == pytest.approx([np.inf, 3 / 4 + 5 / 10, 3 / 4 + 6 / 10, np.inf, np.inf])


def test_agreement_equals_scikit_learn():
    scores = (
        metrics.adjusted_mutual_info_score,
        metrics.normalized_mutual_info_score,
        metrics.adjusted_rand_score,
    )
    for seed in range(40):
        rng = np.random.default_rng(seed)
        one = rng.integers(rng.integers(1, 12), size=rng.integers(5, 400))
        other = np.where(rng.random(len(one)) < rng.random(), one, rng.integers(20, size=len(one)))
        assert agreement(one, other) == pytest.approx([score(one, other) for score in scores], abs=1e-8)
