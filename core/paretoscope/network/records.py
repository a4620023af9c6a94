"""Edges as their source gave them. Detection never looks at these; exports hand them back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paretoscope.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class EdgeRecords:
    """A record for each row that became an edge or a repeat of one, in the source's order and direction."""

    sources: Integers
    targets: Integers
    weights: Floats | None
    arcs: NDArray[np.bool_]
    """Whether the source calls each one directed."""
    columns: pd.DataFrame
    """Their other values, typed like node attributes."""

    def __len__(self) -> int:
        return len(self.sources)

    def where(self, kept: NDArray[np.bool_]) -> "EdgeRecords":
        if kept.all():
            return self
        return EdgeRecords(
            self.sources[kept],
            self.targets[kept],
            None if self.weights is None else self.weights[kept],
            self.arcs[kept],
            self.columns[kept].reset_index(drop=True),
        )

    def renumbered(self, position: Integers) -> "EdgeRecords":
        """With node i at `position[i]`."""
        position = position.astype(np.int32, copy=False)
        return EdgeRecords(
            position[self.sources], position[self.targets], self.weights, self.arcs, self.columns
        )
