"""Tables with a row for each edge."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from paretoscope.errors import InputError
from paretoscope.network.import_report import ImportReport
from paretoscope.reading import vocabulary
from paretoscope.reading.grid import Cells, Grid, filled, matches
from paretoscope.reading.numbers import PLAIN, shown
from paretoscope.reading.options import FORMATS, SKIP_BAD_ROWS, WHITESPACE, ParseOptions
from paretoscope.reading.raw import PREVIEW_ROWS, RawNetwork, ends_are_apart, number_nodes, with_modes
from paretoscope.reading.tables.columns import Ends, Weights, find_weights, is_log
from paretoscope.reading.tables.preamble import (
    SAMPLE_ROWS,
    Table,
    unguarded,
    usual_width,
    wide_row,
    without_total,
)
from paretoscope.reading.tables.sharing import Pair
from paretoscope.reading.tables.workbook import UNCALCULATED
from paretoscope.text import counted

_SPREADSHEET_ERRORS = rf"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)|{UNCALCULATED}"
_CYTOSCAPE_NAME = r"^(?P<source>.+) \([^()]*\) (?P<target>.+)$"


def read_edge_list(grid: Grid, table: Table, ends: Pair, options: ParseOptions) -> RawNetwork:
    """`table` is the part of `grid` under its titles and comments."""
    konect = konect_header(grid)
    table = without_total(table)
    bad = _bad_rows(table, ends, options.skip_bad_rows)
    table = replace(table, body=table.body[~bad]) if bad.any() else table
    body, names = table.body, table.names
    if max(ends) >= len(names):
        raise InputError("No usable edges: only the bad rows reach those columns.")
    sources, targets = _end_cells(body, ends)
    numbered_apart = "bip" in konect or (
        options.format == "two-mode-edges"
        and pc.any(pc.is_in(sources.filter(filled(sources)), targets)).as_py()
    )
    if numbered_apart:
        sources = pc.replace_substring_regex(sources, "^(.)", r"L\1")
        targets = pc.replace_substring_regex(targets, "^(.)", r"R\1")
    has_source, has_target = filled(sources), filled(targets)
    complete, lone = has_source & has_target, has_source ^ has_target
    edges, lone_ids = body, sources[:0]
    if not complete.all():
        lone_ids = pc.if_else(has_source, sources, targets).filter(lone)
        edges, sources, targets = body[complete], sources.filter(complete), targets.filter(complete)
    ids, (source_codes, target_codes, lone_codes) = number_nodes(sources, targets, lone_ids)

    others = {name: position for position, name in enumerate(names) if position not in ends}
    weights = find_weights(table, ends)
    if konect:  # Its first line says what the third column is.
        weights = Weights(None if "unweighted" in konect else next(iter(others), None))
    notes = [*table.notes, *weights.notes, *_lone_notes(body[lone], lone_ids)]
    if numbered_apart:
        notes.append("The two kinds of node are numbered separately, so their ids begin with L and R.")
    arcs = _arcs(names, edges)
    report = ImportReport(
        FORMATS["edges"],
        columns=(names[ends[0]], names[ends[1]]),
        weight=weights.column,
        directed=konect[0] == "asym" if konect else None if arcs is None else bool(arcs.any()),
        lone_rows=len(lone_ids),
        bad_rows=int(bad.sum()),
        skipped_rows=grid.n_lines - len(edges) - len(lone_ids) - int(bad.sum()),
        notes=tuple(notes),
    )
    preview = [row + [""] * (len(names) - len(row)) for row in body.head(PREVIEW_ROWS)]
    raw = RawNetwork(
        ids,
        source_codes,
        target_codes,
        report,
        {name: partial(edges.column, position) for name, position in others.items()},
        place=edges.place,
        default_weight=None,
        delimiter=grid.delimiter,
        table=pd.DataFrame(preview, columns=names),
        arcs=arcs,
        multigraph=is_log(table, ends),
        weight_doubt=weights.doubt,
    )
    second = np.isin(np.arange(len(ids)), lone_codes[has_target[lone]])
    second[target_codes] = True
    stated = numbered_apart or options.format == "two-mode-edges"
    return with_modes(raw, second) if stated or ends_are_apart(raw) else raw


def stated_ends(grid: Grid, table: Table, options: ParseOptions) -> Ends | None:
    """The first two columns in KONECT's files. In Cytoscape's, one column of names such as `A (binds) B`."""
    if options.columns is not None:
        return None
    if konect_header(grid):
        return Ends([(0, 1)], named=True)
    names = [vocabulary.key(name) for name in table.header or ()]
    at = next((names.index(name) for name in ("sharedname", "name") if name in names), None)
    if (
        at is None
        or vocabulary.ends_by_name(names)
        or not matches(table.body.column(at), _CYTOSCAPE_NAME).all()
    ):
        return None
    return Ends([(at, at)], named=True)


def _bad_rows(table: Table, ends: Pair, skip: bool) -> NDArray[np.bool_]:
    """Rows whose cells may have slipped into the wrong columns, or that have an error in place of a node."""
    body, bad, expected = table.body, table.too_wide, len(table.header or ())
    if table.header is None:
        expected = usual_width(body)
        if body.delimiter == WHITESPACE or (expected == 2 and body.delimiter is not None):
            bad = body.widths > expected
            bad[bad] = ~matches(body[bad].column(2), PLAIN)
    if bad.any() and not skip:
        raise InputError(wide_row(body, int(bad.argmax()), expected), [SKIP_BAD_ROWS])
    if pc.any(pc.starts_with(body.cells, "#")).as_py():
        for position in ends:
            failed = matches(column := body.column(position), _SPREADSHEET_ERRORS)
            if failed.any() and not skip:
                row = int(failed.argmax())
                raise InputError(
                    f"In {body.place(row)}, column {position + 1}, {column[row]} is a spreadsheet error.",
                    [SKIP_BAD_ROWS],
                )
            bad |= failed
    return bad


def _end_cells(body: Grid, ends: Pair) -> tuple[Cells, Cells]:
    columns = [unguarded(body.column(position)) for position in ends]
    if ends[0] == ends[1]:
        parts = pc.extract_regex(columns[0], _CYTOSCAPE_NAME)
        return parts.field("source"), parts.field("target")
    # A table that writes a dash for an empty value writes one for a missing node too.
    if any(cell == "-" for row in body.head(SAMPLE_ROWS) for at, cell in enumerate(row) if at not in ends):
        columns = [pc.if_else(pc.equal(column, "-"), "", column) for column in columns]
    # pandas turns a column of whole numbers into 1.0, 2.0... as soon as it has a gap.
    for one, other in ((0, 1), (1, 0)):
        if all(matches(columns[one][:stop], r"([0-9]+\.0)?").all() for stop in (10, None)):
            whole = pc.replace_substring(columns[one], ".0", "")
            if matches(columns[other], "[0-9]*").all() and pc.any(pc.is_in(whole, columns[other])).as_py():
                columns[one] = whole
    return columns[0], columns[1]


def konect_header(grid: Grid) -> list[str]:
    """The words of a first line such as `% bip unweighted`."""
    words = " ".join(grid.row(0)).lower().removeprefix("%").split() if grid.marked[0] else []
    return words if words[:1] in (["sym"], ["asym"], ["bip"]) else []


def _arcs(names: list[str], edges: Grid) -> NDArray[np.bool_] | None:
    """Gephi's tables say of each edge whether it is directed."""
    for at, name in enumerate(names):
        if (
            name.lower() in vocabulary.DIRECTION_COLUMNS
            and matches(edges.column(at), "(?i)(un)?directed").all()
        ):
            return matches(edges.column(at), "(?i)directed")
    return None


def _lone_notes(rows: Grid, ids: Cells) -> list[str]:
    if not len(rows):
        return []
    ending = "..." if len(rows) > 5 else "."
    examples = ", ".join(f"{rows.place(at)} ({shown(ids[at])})" for at in range(min(len(rows), 5)))
    return [f"{counted(len(rows), 'row')} with one node and no edge: {examples}{ending}"]
