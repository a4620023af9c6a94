"""Random numbers for kernels. Each task owns a generator, so results do not depend on the thread count."""

import numpy as np
from numpy.typing import NDArray

from paretoscope.runtime.jit import subroutine

State = NDArray[np.uint64]


def draw_seeds(rng: np.random.Generator, count: int) -> NDArray[np.int64]:
    """A seed for each of `count` tasks."""
    return rng.integers(2**63, size=count)


def next_seed(rng: np.random.Generator) -> int:
    """A seed for one task."""
    return int(rng.integers(2**63))


@subroutine
def seeded(seed: int) -> State:
    """A new generator."""
    return np.full(1, seed, np.uint64)


@subroutine
def scramble(bits: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea and Flood 2014); also a good hash of an integer."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@subroutine
def random_bits(state: State) -> np.uint64:
    """64 random bits."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return scramble(state[0])


@subroutine
def below(state: State, limit: int) -> np.uint32:
    """A whole number from 0 to `limit` - 1."""
    return np.uint32(((random_bits(state) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@subroutine
def uniform(state: State) -> float:
    """A number from 0 up to 1."""
    return np.int64(random_bits(state) >> np.uint64(11)) / 2.0**53


@subroutine
def permutation(state: State, count: int) -> NDArray[np.uint32]:
    """The numbers below `count` in random order."""
    order = np.empty(count, np.uint32)
    for position in range(count):
        other = below(state, position + 1)
        order[position] = order[other]
        order[other] = position
    return order
