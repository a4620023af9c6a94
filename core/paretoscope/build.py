"""From raw edges to a `Network`."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from paretoscope.arrays import Floats, Integers
from paretoscope.errors import InputError
from paretoscope.network import Network
from paretoscope.report import ImportReport


def build_network(
    ids: Sequence[Hashable],
    sources: Integers,
    targets: Integers,
    weights: Floats | None = None,
    *,
    attributes: pd.DataFrame | None = None,
    name: str = "network",
) -> Network:
    """Drop loops, merge repeats and put nodes in canonical order. Edges are positions in `ids`."""
    kept = sources != targets
    if not kept.any():
        raise InputError("No usable edges.")
    isolated = np.ones(len(ids), bool)
    isolated[sources[kept]] = isolated[targets[kept]] = False
    texts = [str(node) for node in ids]
    order = sorted(
        range(len(ids)), key=lambda i: (isolated[i], len(texts[i]) if texts[i].isdigit() else 1e9, texts[i])
    )
    position = np.argsort(order)
    ends = np.sort([position[sources[kept]], position[targets[kept]]], axis=0)
    keys, edge = np.unique(ends[0] * len(ids) + ends[1], return_inverse=True)
    return Network(
        np.fromiter((ids[i] for i in order), object, len(ids)),
        (keys // len(ids)).astype(np.int32),
        (keys % len(ids)).astype(np.int32),
        None if weights is None else np.bincount(edge, weights[kept]),
        name,
        ImportReport(loops=int((~kept).sum()), repeats=len(edge) - len(keys)),
        None if attributes is None else attributes.iloc[order].reset_index(drop=True),
    )
