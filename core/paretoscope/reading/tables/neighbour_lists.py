"""Tables with a row for each node and its neighbours: adjacency lists, SIF, LGL and METIS.

igraph and NetworKit read the last two only from a file on disk, and cannot name a bad line.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from paretoscope.errors import InputError, Reading
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.reading.grid import Grid, filled, split_text
from paretoscope.reading.numbers import parse_numbers, shown, whole_numbers
from paretoscope.reading.options import FORMATS, ParseOptions
from paretoscope.reading.raw import RawNetwork, number_nodes
from paretoscope.reading.tables.columns import maybe_header
from paretoscope.reading.tables.matrix import matrix_network
from paretoscope.reading.tables.preamble import (
    SAMPLE_ROWS,
    first_row_stands_alone,
    unguarded,
    without_comments,
)

METIS_HEADING = re.compile(
    r"(?:%.*\n)*[ \t]*(\d{1,9})[ \t]+(\d{1,9})(?:[ \t]+([01]{1,3})(?:[ \t]+(\d))?)?[ \t]*\n"
)


def read_adjacency_list(grid: Grid, options: ParseOptions) -> RawNetwork:
    body, header = without_comments(grid)[0], options.header
    if header is None and len(body) > 2 and first_row_stands_alone(body):
        if not maybe_header(row := body.row(0)):
            raise InputError(
                f"No other row has {shown(row[0])} or {shown(row[-1])}, so {body.place(0)} may be a header.",
                [Reading("It is a header", {"header": True}), Reading("They are nodes", {"header": False})],
            )
        header = True
    return _neighbours(body[1:] if header else body, "adjlist", 1)


def mark_between_neighbours(body: Grid) -> str | None:
    """The character at which second cells such as `Bo; Cy` fall apart into nodes of other rows."""
    if body.width != 2:
        return None
    sample = body[: 10 * SAMPLE_ROWS]
    nodes, cells = set(sample.column(0).to_pylist()), sample.column(1).to_pylist()
    for mark in ",;|":
        parts = [
            part.strip() for cell in cells if mark in cell and cell not in nodes for part in cell.split(mark)
        ]
        if len(parts) > max(2, len(cells) / 5) and 4 * sum(part in nodes for part in parts) > len(parts):
            return mark
    return None


def read_sif(grid: Grid) -> RawNetwork:
    """The kind of interaction stands between a node and its neighbours."""
    body = without_comments(grid)[0]
    if (body.widths == 2).any():
        raise InputError(
            f"In {body.place(int((body.widths == 2).argmax()))}, there are two cells. A SIF line is a node, "
            "a kind of interaction and one or more nodes.",
            [Reading("A plain edge list", {"format": "edges"})] if body.width == 2 else [],
        )
    return _neighbours(body, "sif", 2)


def _neighbours(body: Grid, format_key: str, first_neighbour: int) -> RawNetwork:
    rows, _, neighbours = body.tails(first_neighbour)
    if mark := mark_between_neighbours(body):
        parts = pc.split_pattern(neighbours, mark)
        rows, neighbours = rows[pc.list_parent_indices(parts)], pc.utf8_trim_whitespace(parts.values)
    present = filled(neighbours)
    rows, own = rows[present], body.column(0)
    if pc.all(pc.ends_with(own, ":")).as_py():
        own = pc.utf8_rtrim(own, ":")
    check_limit(len(rows), "rows")
    if not filled(own).all():
        raise InputError(f"In {body.place(int(filled(own).argmin()))}, the first cell names no node.")
    ids, (heads, targets) = number_nodes(unguarded(own), unguarded(neighbours.filter(present)))
    lone = int((body.widths == 1).sum())
    report = ImportReport(FORMATS[format_key], lone_rows=lone, skipped_rows=body.n_lines - len(body))
    columns = {"interaction": lambda: body.column(1).take(rows)} if format_key == "sif" else {}
    return RawNetwork(ids, heads[rows], targets, report, columns)


def read_lgl(text: str) -> RawNetwork:
    """`# node`, and under it a line for each neighbour, with or without a weight."""
    grid = split_text(re.sub(r"(?m)^[ \t]*#[ \t]*", "# ", text), quotes=False)
    is_head = pc.equal(grid.column(0), "#").to_numpy(zero_copy_only=False)
    wrong = (grid.widths > 2) | (is_head & (grid.widths < 2)) | (np.cumsum(is_head) == 0)
    if wrong.any():
        raise InputError(
            f"In {grid.place(int(wrong.argmax()))}, LGL has '# node', or under that a neighbour and a weight."
        )
    edges = grid[~is_head]
    ids, (heads, targets) = number_nodes(grid[is_head].column(1), edges.column(0))
    weights = {"weight": lambda: edges.column(1)} if edges.width == 2 else {}
    report = ImportReport(
        FORMATS["lgl"],
        weight=next(iter(weights), None),
        directed=False,
        skipped_rows=grid.n_lines - len(edges),
    )
    return RawNetwork(
        ids, heads[np.cumsum(is_head)[~is_head] - 1], targets, report, weights, place=edges.place
    )


def read_metis(text: str) -> RawNetwork:
    """The numbers of nodes and edges, and then a line for each node, empty if it has no neighbours."""
    if not (heading := METIS_HEADING.match(text)):
        raise InputError("A METIS file begins with its numbers of nodes and edges.")
    n_nodes, n_edges = int(heading[1]), int(heading[2])
    check_limit(n_nodes, "nodes")
    has_size, has_node_weights, weighted = map(int, (heading[3] or "").zfill(3))
    n_own = has_size + has_node_weights * int(heading[4] or 1)
    first_line = heading[0].count("\n") + 1
    grid = split_text(text[heading.end() :], quotes=False, first_line=first_line)
    nodes = (grid.lines - first_line - np.cumsum(grid.marked))[~grid.marked]
    grid = grid[~grid.marked]
    rows, places, cells = grid.tails(n_own)
    check_limit(len(rows) // (1 + weighted), "rows")
    is_weight = places % (1 + weighted) == 1
    weights = parse_numbers(cells.filter(is_weight), lambda at: grid.place(rows[is_weight][at]))
    rows = rows[~is_weight]
    sources, targets = (
        nodes[rows],
        whole_numbers(cells.filter(~is_weight), lambda at: grid.place(rows[at])) - 1,
    )
    fits = len(rows) == 2 * n_edges > 0 and len(weights) == weighted * len(rows) and nodes.max() < n_nodes
    if not (fits and np.array_equal(sources, np.sort(targets))):
        raise InputError(
            f"The METIS file promises {n_nodes:,} nodes and {n_edges:,} edges, each listed at both its ends, "
            "and holds something else. It may have been cut short."
        )
    ids: list = [str(number + 1) for number in range(n_nodes)]
    report = ImportReport(FORMATS["metis"], directed=False)
    raw = matrix_network(ids, sources, targets, weights if weighted else np.ones(len(rows)), report)
    own = {
        f"node weight {at + 1}": pd.Series(parse_numbers(grid.column(at), grid.place), nodes)
        for at in range(n_own)
    }
    return replace(raw, attributes=pd.DataFrame(own, range(n_nodes)))
