"""How alike two partitions are.

The values are scikit-learn's. Its AMI sums over all pairs of communities, which takes seconds on large
networks; summing over pairs of distinct sizes is quick enough to follow every click.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from paretoscope.arrays import Floats, Integers, Labels
from paretoscope.runtime.jit import kernel


class Agreement(NamedTuple):
    """Each is 1 for equal partitions. The adjusted ones, AMI and ARI, are about 0 for unrelated ones."""

    ami: float
    nmi: float
    ari: float


def overlaps(one: Integers, other: Integers) -> tuple[Integers, Integers, Integers]:
    """Each pair of labels that share nodes, as two arrays, and how many nodes they share."""
    width = int(other.max()) + 1
    pairs, shared = np.unique(one.astype(np.int64) * width + other, return_counts=True)
    return pairs // width, pairs % width, shared


def likenesses(one: Integers, other: Integers) -> tuple[Integers, Integers, Floats]:
    """As `overlaps`, with each pair's Jaccard index in place of its count."""
    rows, columns, shared = overlaps(one, other)
    return rows, columns, shared / (np.bincount(one)[rows] + np.bincount(other)[columns] - shared)


def agreement(one: Integers, other: Integers) -> Agreement:
    """Compare two labellings of the same nodes. Labels are whole numbers from 0."""
    n_nodes = len(one)
    shared = overlaps(one, other)[2]
    sizes = [counts[counts > 0] for counts in (np.bincount(one), np.bincount(other))]
    if len(shared) == len(sizes[0]) == len(sizes[1]):
        return Agreement(1.0, 1.0, 1.0)
    mean_entropy = (entropy(sizes[0]) + entropy(sizes[1])) / 2
    mutual = max(2 * mean_entropy - entropy(shared), 0.0)
    log_factorials = np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, n_nodes + 1)))])
    chance = _expected_mutual_information(
        *np.unique(sizes[0], return_counts=True), *np.unique(sizes[1], return_counts=True), log_factorials
    )
    together, in_one, in_other = (float((counts * (counts - 1)).sum()) for counts in (shared, *sizes))
    by_chance = in_one * in_other / (n_nodes * (n_nodes - 1))
    return Agreement(
        (mutual - chance) / (mean_entropy - chance),
        mutual / mean_entropy,
        (together - by_chance) / ((in_one + in_other) / 2 - by_chance),
    )


def entropy(counts: Integers) -> float:
    """In nats."""
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


@kernel
def _expected_mutual_information(
    sizes: Integers, repeats: Integers, other_sizes: Integers, other_repeats: Integers, log_factorials: Floats
) -> float:
    """Under the hypergeometric model of Vinh, Epps and Bailey (2010)."""
    n = len(log_factorials) - 1
    expected = 0.0
    for row, a in enumerate(sizes):
        for column, b in enumerate(other_sizes):
            margins = log_factorials[a] + log_factorials[b] + log_factorials[n - a] + log_factorials[n - b]
            for shared in range(max(1, a + b - n), min(a, b) + 1):
                cells = log_factorials[shared] + log_factorials[a - shared] + log_factorials[b - shared]
                log_chance = margins - cells - log_factorials[n - a - b + shared] - log_factorials[n]
                if log_chance > -50:
                    information = shared / n * math.log(n * shared / (a * b))
                    expected += repeats[row] * other_repeats[column] * information * math.exp(log_chance)
                elif shared * n > a * b:
                    break
    return expected


def best_rows(keys: Integers, scores: np.ndarray) -> Integers:
    """For each distinct key, the first row with its highest score."""
    order = np.lexsort((-scores, keys))
    return order[np.diff(keys[order], prepend=-1) != 0]


@kernel
def rand_indices(rows: Labels, others: Labels) -> Floats:
    """The adjusted Rand index of each row with each other row; 0 where both are trivial."""
    n_nodes, count = rows.shape[1], 0
    for table in (rows, others):  # An array's `max` would take as long to compile as all the rest.
        for each in table.flat:
            count = max(count, int(each) + 1)
    indices, other_pairs = np.zeros((len(rows), len(others))), np.zeros(len(others))
    tallies, repeated = np.zeros(count, np.uint32), np.zeros(len(others), np.bool_)
    for other in range(len(others)):
        repeated[other] = other > 0
        for node in range(n_nodes):
            other_pairs[other] += tallies[others[other, node]]
            tallies[others[other, node]] += 1
            repeated[other] &= others[other, node] == others[other - 1, node]
        for label in others[other]:
            tallies[label] = 0
    grouped = np.empty(n_nodes, np.uint32)
    for row in range(len(rows)):
        ends = np.zeros(count + 1, np.uint32)
        pairs = 0.0
        for label in rows[row]:
            pairs += ends[label + 1]
            ends[label + 1] += 1
        for label in range(count):
            ends[label + 1] += ends[label]
        for node in range(n_nodes):
            grouped[ends[rows[row, node]]] = node
            ends[rows[row, node]] += 1
        for other in range(len(others)):
            if repeated[other]:
                indices[row, other] = indices[row, other - 1]
                continue
            labels, together, start = others[other], 0, 0
            while start < n_nodes:
                end: Any = np.int64(ends[rows[row, grouped[start]]])
                for node in grouped[start:end]:
                    together += tallies[np.uint32(labels[node])]
                    tallies[np.uint32(labels[node])] += 1
                for node in grouped[start:end]:
                    tallies[np.uint32(labels[node])] = 0
                start = end
            by_chance = pairs * other_pairs[other] / (n_nodes * (n_nodes - 1) / 2)
            room = (pairs + other_pairs[other]) / 2 - by_chance
            indices[row, other] = (together - by_chance) / room if room > 1e-9 else 0.0
    return indices
