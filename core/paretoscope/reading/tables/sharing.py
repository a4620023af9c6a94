"""How far the columns of a table hold the same values. The two ends of an edge do, and little else does."""

from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.reading.grid import Cells, Grid, mask, matches, text_cells
from paretoscope.reading.numbers import PLAIN

MOST_COLUMNS = 40
Pair = tuple[int, int]


class Sharing:
    """Among the first columns, in evenly spread rows."""

    def __init__(self, body: Grid, most_rows: int) -> None:
        self.rows = body[:: -(-len(body) // most_rows)]
        self._is_whole = len(self.rows) == len(body)
        self.columns = [self.rows.column(at) for at in range(min(body.width, MOST_COLUMNS))]
        given = [column.filter(~_is_blank(column)) for column in self.columns]
        distinct = [pc.unique(column) for column in given]
        self.n_given, self.n_distinct = list(map(len, given)), list(map(len, distinct))
        self.numeric = [len(each) > 0 and matches(each[:200], PLAIN).mean() > 0.9 for each in distinct]
        codes = pa.concat_arrays(distinct).dictionary_encode()
        self._holders = np.zeros(len(codes.dictionary), np.int64)
        """For each value, a bit for each column that holds it."""
        for at, own in enumerate(np.split(codes.indices.to_numpy(), np.cumsum(self.n_distinct)[:-1])):
            self._holders[own] |= 1 << at
        self._holders, self._counts = np.unique(self._holders, return_counts=True)

    def shared(self, column: int, *others: int) -> int:
        """How many of a column's distinct values are in any of the others."""
        in_others = self._holders & sum(1 << at for at in others) > 0
        return int(self._counts[(self._holders >> column & 1 > 0) & in_others].sum())

    def overlap(self, pair: Pair) -> float:
        """The Jaccard index of two columns."""
        shared = self.shared(*pair)
        return shared / max(self.n_distinct[pair[0]] + self.n_distinct[pair[1]] - shared, 1)

    def score(self, pair: Pair) -> float:
        """High for many shared values: two columns of yes and no overlap wholly, and mean little."""
        return self.shared(*pair) * self.overlap(pair)

    def ranked(self, columns: list[int]) -> list[Pair]:
        """The pairs that share anything, best first; of about equals, the leftmost."""
        scores = {pair: self.score(pair) for pair in combinations(columns, 2)}
        top = max(scores.values(), default=0)
        return sorted(filter(scores.get, scores), key=lambda pair: -min(scores[pair], top / 1.5))

    def names_nodes(self, column: int, ends: Pair) -> bool:
        """Whether another column holds the nodes of these two as well."""
        # In some of the rows, even the ends have only some of their nodes in common.
        whole = 1 if self._is_whole else self.shared(*ends) / max(self.n_distinct[ends[1]], 1)
        if not self.numeric[column]:
            # One that repeats an end of its own row is a second name for that end.
            cells, (one, other) = self.columns[column], (self.columns[at] for at in ends)
            rest = pc.unique(cells.filter(pc.and_(pc.not_equal(cells, one), pc.not_equal(cells, other))))
            known = pc.is_in(rest.filter(~_is_blank(rest)), pa.concat_arrays([one, other]))
            return known.true_count > 0 and known.true_count >= 0.25 * whole * len(known)
        among = self.shared(column, *ends) / max(self.n_distinct[column], 1)
        # Small weights are among numbered nodes too, but they are few. Lists have one row for each node.
        enough = (0.75 if self.repeats(ends[0]) else 0.4) * self.score(ends)
        return among > 0.7 * whole and max(self.score((column, end)) for end in ends) >= enough

    def repeats(self, column: int) -> bool:
        return self.n_distinct[column] < self.n_given[column]


def _is_blank(cells: Cells) -> np.ndarray:
    return mask(pc.is_in(cells, text_cells(["", "-"])))
