"""Tables with a row for each edge."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from paretoscope.errors import InputError
from paretoscope.reading import vocabulary
from paretoscope.reading.grid import Cells, Grid, filled, matches
from paretoscope.reading.numbers import PLAIN, is_number, shown
from paretoscope.reading.options import FORMATS, WHITESPACE, ParseOptions
from paretoscope.reading.raw import RawNetwork, number_nodes
from paretoscope.reading.tables import (
    SAMPLE_ROWS,
    Table,
    find_table,
    is_running_number,
    refuse_wide_row,
    unguarded,
    usual_width,
)
from paretoscope.report import ImportReport, counted

PREVIEW_ROWS = 8
_SPREADSHEET_ERRORS = r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)"


def read_edge_list(grid: Grid, options: ParseOptions) -> RawNetwork:
    table = find_table(grid, options.header, partial(_surely_header, options), _maybe_header)
    table = _without_total(table)
    body, names = table.body, table.names
    if not len(body):
        raise InputError("No usable edges: the file has no rows of data.")
    if body.width < 2:
        raise InputError(
            "No usable edges: every row has one cell, and an edge needs two. "
            "If another character separates the cells, set the delimiter."
        )
    ends = _end_columns(table, options)
    _check_widths(table)
    konect = _konect_header(grid)
    sources, targets = _end_cells(body, ends)
    if "bip" in konect:
        sources, targets = _two_mode_ids("L", sources), _two_mode_ids("R", targets)
    has_source, has_target = filled(sources), filled(targets)
    complete, lone = has_source & has_target, has_source ^ has_target
    lone_ids = pc.if_else(has_source, sources, targets).filter(lone)
    ids, (source_codes, target_codes, _) = number_nodes(
        sources.filter(complete), targets.filter(complete), lone_ids
    )
    edges = body[complete]

    others = {name: position for position, name in enumerate(names) if position not in ends}
    weight, notes = _weight_column(table, others, konect)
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


def _two_mode_ids(side: str, numbers: Cells) -> Cells:
    return pc.replace_substring_regex(numbers, "^(.)", side + r"\1")


def _surely_header(options: ParseOptions, row: Sequence[str]) -> bool:
    chosen = [str(name).casefold() for name in options.columns or () if not str(name).isdigit()]
    if chosen and set(chosen) <= {cell.casefold() for cell in row}:
        return True
    if list(row[:3]) == ["", "0", "1"]:  # pandas, for a table with no names.
        return True
    return vocabulary.named_ends(row) is not None and not any(map(is_number, row))


def _maybe_header(row: Sequence[str]) -> bool:
    if any(map(is_number, row)):
        return False
    return bool(
        vocabulary.numbered_ends(row)
        or (len(row) > 1 and all(map(vocabulary.is_node_noun, row[:2])))
        or [cell.lower() for cell in row if cell][:2] in (["u", "v"], ["v1", "v2"])
        or any(vocabulary.key(cell) == "weight" for cell in row[2:])
    )


def _end_columns(table: Table, options: ParseOptions) -> tuple[int, int]:
    if options.columns is not None:
        first, second = (vocabulary.choose_column(column, table.names) for column in options.columns)
        if first == second:
            raise InputError("The two ends of an edge need two different columns.")
        return first, second
    header, sample = table.header or [], table.body[:SAMPLE_ROWS]
    if ends := vocabulary.named_ends(header) or vocabulary.numbered_ends(header):
        return ends
    candidates = [at for at in range(min(table.body.width, 50)) if filled(sample.column(at)).any()]
    if header and len(candidates) > 2:
        if (
            vocabulary.key(header[0]) in ("id", "node", "nodeid")
            and vocabulary.key(header[-1])
            and _lists_nodes(table)
        ):
            raise InputError(
                "This looks like a table of nodes. Open the edge list, and add this file as "
                "its node table; or choose the two columns that hold the ends of each edge."
            )
        if ends := vocabulary.numbered_ends(header, any_noun=True):
            return ends
        weight = vocabulary.weight_column(header)
        unwanted = {header.index(weight)} if weight else set()
        if not header[0] or (
            vocabulary.key(header[0]) in ("id", "edgeid", "index", "no", "")
            and is_running_number(sample.column(0))
        ):
            unwanted.add(0)
        if len(wanted := [at for at in candidates if at not in unwanted]) > 1:
            candidates = wanted
    elif len(candidates) > 2 and _middle_is_relation(sample):
        return 0, 2
    return (candidates[0], candidates[1]) if len(candidates) > 1 else (0, 1)


def _lists_nodes(table: Table) -> bool:
    second = vocabulary.key((*(table.header or ()), "", "")[1])
    return second in ("label", "name") and len(pc.unique(table.body.column(0))) == len(table.body)


def _middle_is_relation(sample: Grid) -> bool:
    """Rows such as `a pp b` or `a -> b`: the outer columns share nodes, and the middle one has none of them."""
    first, middle, last = (set(sample.column(at).to_pylist()) for at in range(3))
    return sample.width == 3 and len(middle) <= 5 and bool(first & last) and not middle & (first | last)


def _check_widths(table: Table) -> None:
    body = table.body
    table.check_widths()
    if table.header is None and body.delimiter is not None and body.width > (usual := usual_width(body)):
        # Among numbers, a longer row just has more values; among names, one of them may have been cut in two.
        wide = np.flatnonzero(body.widths > usual)
        numbers = matches(body[wide].column(2), PLAIN)
        if usual == 2 and len(np.unique(body.widths)) > 3 and body.delimiter == WHITESPACE:
            raise InputError(
                f"The rows differ in length, as in {body.place(wide[0])}. If each lists a node and its "
                "neighbours, set the format to adjlist."
            )
        if not numbers.all() and (body.delimiter == WHITESPACE or usual == 2):
            refuse_wide_row(body, int(wide[numbers.argmin()]), usual)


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


def _weight_column(table: Table, others: dict[str, int], konect: list[str]) -> tuple[str | None, list[str]]:
    """The column to use unless told otherwise, and a note on any that was a close call."""
    sample = table.body[:SAMPLE_ROWS]
    if table.header is not None and (named := vocabulary.weight_column(others)):
        return named, []
    if not others or "unweighted" in konect:
        return None, []
    name, position = next(iter(others.items()))
    values = [value for value in sample.column(position).to_pylist() if value]
    if not values or 2 * sum(map(is_number, values)) < len(values):
        return None, []
    if not konect and _are_times(values):
        return None, [f"The values in {name} look like times, so they are not used as weights."]
    if table.header is None or (table.header[position:][:1] in (["2"], ["V3"])):
        return name, []
    return None, [f"The numbers in {shown(name)} are not used. Choose that column if it holds weights."]


def _are_times(values: list[str]) -> bool:
    """Years, dates written as 20240131 or 31.01.2024, or seconds (or finer) since 1970."""
    patterns = (
        r"(19|20)\d\d",
        r"(19|20)\d\d[01]\d[0-3]\d",
        r"\d\d?\.\d\d?\.\d{4}",
        r"\d{9,19}(\.\d+)?|\d\.\d+[eE]\+?(09|9|12)",
    )
    return any(all(re.fullmatch(pattern, value) for value in values) for pattern in patterns)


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
            f"In {grid.place(int((grid.widths == 2).argmax()))}, there are two cells. A SIF line is a node, a kind "
            "of interaction and one or more nodes. If this is a plain edge list, set the format to edges."
        )
    rows, _, neighbours = grid.tails(first_neighbour)
    present = filled(neighbours)
    rows = rows[present]
    ids, (heads, targets) = number_nodes(grid.column(0), neighbours.filter(present))
    lone = int((grid.widths == 1).sum())
    report = ImportReport(FORMATS[format_key], lone_rows=lone, skipped_rows=grid.n_lines - len(grid))
    return RawNetwork(ids, heads[rows], targets, report)
