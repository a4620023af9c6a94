"""Partitions as users and other libraries give them."""

import reprlib
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.arrays import Labels
from paretoscope.errors import InputError
from paretoscope.network.network import Network


def to_labels(network: Network, answer: Any) -> Labels:
    """Read a partition in any usual form: by node id, as collections of ids, or as a label for each node."""
    for attribute in ("membership", "partition"):  # igraph's clusterings, and our own results.
        if isinstance(getattr(answer, attribute, None), Collection):
            answer = getattr(answer, attribute)
    if isinstance(answer, Mapping):
        return network.labels(answer)
    items = list(answer) if isinstance(answer, Collection | Iterator) and not isinstance(answer, str) else []
    if items and all(isinstance(item, Collection) and not isinstance(item, str) for item in items):
        partition = {node: number for number, community in enumerate(items) for node in community}
        if len(partition) < sum(map(len, items)):
            raise InputError("The communities returned overlap. Put each node in one.")
        return network.labels(partition)
    if isinstance(answer, pd.Series):
        return network.labels(answer.to_dict())
    if len(items) in (network.n_linked, network.n_nodes):
        return pd.factorize(np.array(items[: network.n_linked]), use_na_sentinel=False)[0].astype(np.int32)
    raise InputError(
        f"A contestant must return a partition, not {reprlib.repr(answer)}: a mapping "
        "from node id to community, sets of node ids, or a label for each node."
    )
