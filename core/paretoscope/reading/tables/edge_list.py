"""Tables with a row for each edge."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.errors import InputError
from paretoscope.network.import_report import ImportReport
from paretoscope.reading import vocabulary
from paretoscope.reading.grid import Cells, Grid, filled, mask, matches
from paretoscope.reading.numbers import PLAIN, is_number, shown
from paretoscope.reading.options import FORMATS, WHITESPACE, ParseOptions
from paretoscope.reading.raw import RawNetwork, number_nodes
from paretoscope.reading.tables.columns import end_columns, maybe_header, surely_header, weight_column
from paretoscope.reading.tables.preamble import (
    SAMPLE_ROWS,
    Table,
    find_table,
    refuse_wide_row,
    unguarded,
    usual_width,
)
from paretoscope.text import counted

PREVIEW_ROWS = 8
_SPREADSHEET_ERRORS = r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)"


def read_edge_list(grid: Grid, options: ParseOptions) -> RawNetwork:
    table = find_table(grid, options.header, partial(surely_header, options), maybe_header)
    table = _without_total(table)
    body, names = table.body, table.names
    if not len(body):
        raise InputError("No usable edges: the file has no rows of data.")
    if body.width < 2:
        raise InputError(
            "No usable edges: every row has one cell, and an edge needs two. "
            "If another character separates the cells, set the delimiter."
        )
    konect = _konect_header(grid)
    if not konect:
        _check_widths(table)
    if options.columns is None and (joined := _cytoscape_ends(table)):
        ends, sources, targets = (joined[0], joined[0]), joined[1], joined[2]
    else:
        ends = end_columns(table, options)
        sources, targets = _end_cells(body, ends)
    if "bip" in konect:
        sources = pc.replace_substring_regex(sources, "^(.)", r"L\1")
        targets = pc.replace_substring_regex(targets, "^(.)", r"R\1")
    has_source, has_target = filled(sources), filled(targets)
    complete, lone = has_source & has_target, has_source ^ has_target
    lone_ids = pc.if_else(has_source, sources, targets).filter(lone)
    ids, (source_codes, target_codes, _) = number_nodes(
        sources.filter(complete), targets.filter(complete), lone_ids
    )
    edges = body[complete]

    others = {name: position for position, name in enumerate(names) if position not in ends}
    weight, notes = weight_column(table, others)
    if konect:  # Its first line says what the third column is.
        weight, notes = None if "unweighted" in konect else next(iter(others), None), []
    notes += _lone_notes(body[lone], lone_ids)
    if "bip" in konect:
        notes.append("The two kinds of node are numbered separately, so their ids begin with L and R.")
    if table.header is None and options.header is None and _stands_alone(ids, source_codes, target_codes):
        notes.append(
            f"Read {edges.place(0)} as an edge between {shown(ids[source_codes[0]])} and "
            f"{shown(ids[target_codes[0]])}. If those are column names, say that the file has a header."
        )
    report = ImportReport(
        FORMATS["edges"],
        columns=(names[ends[0]], names[ends[1]]),
        weight=weight,
        directed=_direction(table, konect),
        lone_rows=len(lone_ids),
        skipped_rows=grid.n_lines - len(edges) - len(lone_ids),
        notes=(*table.notes, *notes),
    )
    preview = [row + [""] * (len(names) - len(row)) for row in body.head(PREVIEW_ROWS)]
    return RawNetwork(
        ids,
        source_codes,
        target_codes,
        report,
        {name: partial(edges.column, position) for name, position in others.items()},
        place=edges.place,
        default_weight=None,
        delimiter=grid.delimiter,
        table=pd.DataFrame(preview, columns=names),
    )


def _without_total(table: Table) -> Table:
    """Drop a last row such as `Total,,120`, which has a sum and no second node."""
    body = table.body
    if len(body) < 2:
        return table
    label, *rest = filter(None, body.row(len(body) - 1))
    is_total = (
        vocabulary.is_total(label) and rest and all(map(is_number, rest)) and len(rest) < body.width - 1
    )
    if not is_total:
        return table
    return Table(table.header, body[:-1], (*table.notes, f"Skipped {body.place(len(body) - 1)} as a total."))


def _check_widths(table: Table) -> None:
    """Without a header, uneven rows may be lists of neighbours, or hold a name that was cut in two."""
    body = table.body
    table.check_widths()
    widths = np.flatnonzero(np.bincount(body.widths)[2:]) + 2
    if table.header is not None or len(widths) < 2:
        return
    sample = body[body.widths > 2][:SAMPLE_ROWS].column(2)
    numbers = matches(sample, PLAIN)
    known = mask(pc.is_in(sample, pa.concat_arrays([body.column(0), body.column(1)])))
    if known.mean() > 0.5 and len(widths) > (2 if numbers.all() or len(sample) < 2 else 1):
        raise InputError(
            f"The rows differ in length, as in {body.place(int(body.widths.argmax()))}. If each lists a node "
            "and its neighbours, set the format to adjlist; otherwise add a header."
        )
    usual = usual_width(body)
    wide = np.flatnonzero(body.widths > usual)
    cut = wide[~matches(body[wide].column(2), PLAIN)]
    if len(cut) and (body.delimiter == WHITESPACE or (usual == 2 and body.delimiter is not None)):
        refuse_wide_row(body, int(cut[0]), usual)


def _cytoscape_ends(table: Table) -> tuple[int, Cells, Cells] | None:
    """Cytoscape's edge table has no column for either end, only names such as `A (binds) B`."""
    names = [vocabulary.key(name) for name in table.header or ()]
    position = next((names.index(name) for name in ("sharedname", "name") if name in names), None)
    if position is None or vocabulary.ends_by_name(names):
        return None
    parts = pc.extract_regex(table.body.column(position), r"^(?P<source>.+) \([^()]*\) (?P<target>.+)$")
    return None if parts.null_count else (position, parts.field("source"), parts.field("target"))


def _end_cells(body: Grid, ends: tuple[int, int]) -> tuple[Cells, Cells]:
    columns = [unguarded(body.column(position)) for position in ends]
    for position, column in zip(ends, columns, strict=True):
        if (
            pc.any(pc.starts_with(column, "#")).as_py()
            and (failed := matches(column, _SPREADSHEET_ERRORS)).any()
        ):
            row = int(failed.argmax())
            raise InputError(
                f"In {body.place(row)}, column {position + 1}, {column[row]} is a spreadsheet error. "
                "Correct or delete that row."
            )
    # pandas turns a column of whole numbers into 1.0, 2.0... as soon as it has a gap.
    for one, other in ((0, 1), (1, 0)):
        if all(matches(columns[one][:stop], r"([0-9]+\.0)?").all() for stop in (10, None)):
            whole = pc.replace_substring(columns[one], ".0", "")
            if matches(columns[other], "[0-9]*").all() and pc.any(pc.is_in(whole, columns[other])).as_py():
                columns[one] = whole
    return columns[0], columns[1]


def _konect_header(grid: Grid) -> list[str]:
    """The words of a first line such as `% bip unweighted`."""
    words = " ".join(grid.row(0)).lower().removeprefix("%").split() if grid.marked[0] else []
    return words if words[:1] in (["sym"], ["asym"], ["bip"]) else []


def _direction(table: Table, konect: list[str]) -> bool | None:
    if konect:
        return konect[0] == "asym"
    if (position := vocabulary.find_column("type", table.names)) is not None:
        kinds = set(pc.unique(pc.utf8_lower(table.body.column(position))).to_pylist())
        if kinds <= {"directed", "undirected"}:  # Gephi's tables.
            return "directed" in kinds
    return None


def _lone_notes(rows: Grid, ids: Cells) -> list[str]:
    if not len(rows):
        return []
    ending = "..." if len(rows) > 5 else "."
    examples = ", ".join(f"{rows.place(at)} ({shown(ids[at])})" for at in range(min(len(rows), 5)))
    return [f"{counted(len(rows), 'row')} with one node and no edge: {examples}{ending}"]


def _stands_alone(ids: Sequence[object], sources: np.ndarray, targets: np.ndarray) -> bool:
    """Whether the first edge joins two words that no other edge names."""
    if len(sources) < 5 or is_number(str(ids[sources[0]])):
        return False
    first = [sources[0], targets[0]]
    return not (np.isin(sources[1:], first).any() or np.isin(targets[1:], first).any())


def read_neighbour_lists(grid: Grid, format_key: str) -> RawNetwork:
    """Rows of a node and its neighbours. In SIF, the kind of interaction stands between them."""
    first_neighbour = 2 if format_key == "sif" else 1
    if format_key == "sif" and (grid.widths == 2).any():
        raise InputError(
            f"In {grid.place(int((grid.widths == 2).argmax()))}, there are two cells. A SIF line is a node, "
            "a kind of interaction and one or more nodes. For a plain edge list, set the format to edges."
        )
    rows, _, neighbours = grid.tails(first_neighbour)
    present = filled(neighbours)
    rows = rows[present]
    ids, (heads, targets) = number_nodes(grid.column(0), neighbours.filter(present))
    lone = int((grid.widths == 1).sum())
    report = ImportReport(FORMATS[format_key], lone_rows=lone, skipped_rows=grid.n_lines - len(grid))
    return RawNetwork(ids, heads[rows], targets, report)
