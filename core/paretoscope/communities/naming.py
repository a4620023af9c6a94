"""Names for communities: the user's own, or else after an attribute that they match, or their hubs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paretoscope.arrays import Integers
from paretoscope.errors import InputError

LONGEST_NAME = 60
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def is_bare_number(name: str) -> bool:
    """On a drawing, such a name tells nothing, and passes for a community's number."""
    return _NUMBER.fullmatch(name) is not None


@dataclass(frozen=True, eq=False)
class GivenName:
    """A user's name for some nodes. In any partition, it goes to the community that is most like them."""

    text: str
    members: Integers

    def match(self, labels: Integers) -> tuple[float, int]:
        """The highest Jaccard index with a community, and that community."""
        sizes = np.bincount(labels)
        shared = np.bincount(labels[self.members], minlength=len(sizes))
        likeness = shared / (sizes + len(self.members) - shared)
        return float(likeness.max()), int(likeness.argmax())


@dataclass(frozen=True, eq=False)
class Names:
    """For each community of a partition."""

    texts: Sequence[str]
    """Empty where there is nothing to name it after."""
    hubs: Integers
    """The node that it is named after, or -1."""
    given: frozenset[int] = frozenset()
    """The communities whose names are the user's."""

    def with_given(self, given: Sequence[GivenName], labels: Integers) -> "Names":
        texts, hubs = list(self.texts), self.hubs.copy()
        named = bearers(given, labels)
        for community, name in named.items():
            texts[community], hubs[community] = name.text, -1
        return Names(texts, hubs, frozenset(named))


def bearers(given: Sequence[GivenName], labels: Integers) -> dict[int, GivenName]:
    """The communities that bear a given name. Above a Jaccard index of a half, no name fits two of them."""
    matches = sorted(((*name.match(labels), name) for name in given), key=lambda each: each[0])
    return {community: name for likeness, community, name in matches if likeness > 0.5}


def renamed(given: Sequence[GivenName], labels: Integers, community: int, text: str) -> tuple[GivenName, ...]:
    """The given names after one community has got a new one. A blank takes its name away."""
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text).split())
    if len(text) > LONGEST_NAME:
        raise InputError(f"A community’s name takes up to {LONGEST_NAME} characters.")
    old = bearers(given, labels).get(community)
    kept = tuple(name for name in given if name is not old)
    return (*kept, GivenName(text, np.flatnonzero(labels == community))) if text else kept
