import numpy as np
import pytest

from paretoscope import InputError
from paretoscope.comparison.dominance import dominance

MIRROR = {"actor": "competitor", "competitor": "actor", "partial": "partial", "tie": "tie"}


def random_sample(rng, size):
    kind = rng.integers(4)
    if kind == 0:
        return np.full(size, float(rng.integers(3)))
    if kind == 1:
        return rng.integers(4, size=size).astype(float)
    if kind == 2:
        return rng.lognormal(0, 2, size)
    return rng.normal(rng.normal(1), rng.uniform(0.1, 2), size)


def random_pairs(count=400):
    rng = np.random.default_rng(0)
    for _ in range(count):
        size = rng.integers(1, 31)
        yield random_sample(rng, size), random_sample(rng, rng.choice([size, rng.integers(1, 31)]))


def test_the_random_pairs_cover_every_outcome():
    assert {dominance(*pair).outcome for pair in random_pairs()} == MIRROR.keys()


def test_points_pair_sorted_values_and_go_by_the_values():
    found = dominance([3, 1, 2], [0, 4, 2])
    assert (found.x.tolist(), found.y.tolist()) == ([1, 2, 3], [0, 2, 4])
    assert found.sides.tolist() == [1, 0, -1]
    assert dominance([3, 1, 2], [0, 4, 2], higher_is_better=False).sides.tolist() == [-1, 0, 1]


def test_a_crossing_line_gives_the_point_the_angle_and_the_shares():
    x = np.arange(5.0)
    found = dominance(x, 3 * x - 2)  # Meets y = x at 1.
    assert found.outcome == "partial"
    assert found.line.crossing == pytest.approx(1)
    assert found.line.angle == pytest.approx(np.degrees(np.arctan(3)) - 45)
    assert found.line.share == pytest.approx(1 / 4)
    assert (found.line.x, found.line.y) == (pytest.approx((0, 4)), pytest.approx((-2, 10)))
    assert found.shares == pytest.approx((1 / 5, 1 / 5, 3 / 5))


def test_the_line_is_numpys_least_squares_fit_across_the_neutral_line():
    rng = np.random.default_rng(1)
    found = dominance(rng.normal(size=12), rng.gamma(2, size=20))
    slope, intercept = np.polyfit(found.x + found.y, found.y - found.x, 1, w=np.sqrt(found.weights))
    x, y = np.array(found.line.x), np.array(found.line.y)
    assert y - x == pytest.approx(slope * (x + y) + intercept)


@pytest.mark.parametrize(
    ("actor", "competitor", "outcome", "share", "angle"),
    [
        ([5] * 30, [5] * 30, "tie", 0.5, 0),
        ([5] * 30, [4] * 7, "actor", 1, 0),
        ([5] * 4, [1, 2, 3, 4], "actor", 1, 45),
        ([5], [2, 3, 4, 9], "partial", 0.75, 45),
        ([1, 2, 5, 5], [5] * 4, "competitor", 0.25, -45),
        ([1, 2, 3], [3, 2, 1], "tie", 0.5, 0),
        ([0.1 + 0.2] * 3, [0.3] * 3, "tie", 0.5, 0),
        ([2e-300], [1e-300], "actor", 1, 0),
        ([1e300, 2e299], [-1e300, -2e299], "actor", 1, 0),
    ],
)
def test_constant_and_tied_samples(actor, competitor, outcome, share, angle):
    found = dominance(actor, competitor)
    assert (found.outcome, found.share, found.line.angle) == (
        outcome,
        pytest.approx(share),
        pytest.approx(angle),
    )


def test_a_line_on_one_side_outweighs_a_stray_point():
    found = dominance([2, 3, 4, 4.1, 6, 7, 8], [1, 2, 3, 4.2, 5, 6, 7])
    assert (found.outcome, found.share) == ("actor", pytest.approx(6 / 7))


def test_an_outlier_cannot_take_dominance_from_a_sample_that_wins_at_every_point():
    found = dominance([1.1, 2.1, 3.1, 4.1, 100], [1, 2, 3, 4, 5])
    assert found.line.crossing is not None
    assert found.outcome == "actor"


def test_unequal_counts_equal_the_samples_repeated_to_one_count():
    for one, other in random_pairs(100):
        found, repeated = (
            dominance(one, other),
            dominance(np.repeat(one, len(other)), np.repeat(other, len(one))),
        )
        assert found.shares == pytest.approx(repeated.shares)
        assert found.line.y == pytest.approx(repeated.line.y, abs=1e-9)
        assert found.outcome == repeated.outcome


def test_shifting_keeps_every_points_side():
    for one, other in random_pairs():
        found = dominance(one, other)
        shifted = found.shifted()
        assert np.sign(shifted.x - shifted.y).tolist() == found.sides.tolist()
        assert shifted.line.sides == found.line.sides
        assert shifted.line.angle == pytest.approx(found.line.angle, abs=1e-6)
        square = np.concatenate([shifted.x, shifted.y])
        assert square.min() >= 0 and square.max() <= 1


def test_swapping_the_samples_or_the_direction_mirrors_dominance():
    for one, other in random_pairs():
        found = dominance(one, other)
        for mirrored in (dominance(other, one), dominance(one, other, False), found.mirrored()):
            assert mirrored.sides.tolist() == (-found.sides).tolist()
            assert mirrored.outcome == MIRROR[found.outcome]
            assert mirrored.share == pytest.approx(1 - found.share)
            assert mirrored.line.share == pytest.approx(1 - found.line.share)
            assert mirrored.line.crossing == pytest.approx(found.line.crossing)
        assert dominance(-one, -other, False).outcome == found.outcome


@pytest.mark.parametrize("sample", [[], [1, np.nan], [np.inf]])
def test_samples_need_finite_values(sample):
    with pytest.raises(InputError, match="finite"):
        dominance(sample, [1])
