"""A table of node attributes, or a file of labels, joined to a network."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.errors import InputError, Reading
from paretoscope.network.attributes import GROUP_COLUMNS, NAME_COLUMNS, distinct_names
from paretoscope.network.limits import check_limit
from paretoscope.reading.grid import Cells, Grid, filled, matches, text_cells
from paretoscope.reading.numbers import is_number, shown
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.spellings import lookalike_notes
from paretoscope.reading.tables.preamble import (
    SAMPLE_ROWS,
    Table,
    find_table,
    unguarded,
    without_comments,
    without_total,
)
from paretoscope.reading.vocabulary import ID_COLUMNS, choose_column, key
from paretoscope.text import counted

_MOST_KEYS = 40
_WHOLE = "0|-?[1-9][0-9]{0,17}"
_DECIMAL = r"-?(0|[1-9][0-9]{0,14})([.,][0-9]+)?([eE][-+]?[0-9]{1,3})?"


def typed_cells(cells: Cells, decimal_comma: bool = False) -> pd.Series:
    """Text as numbers or booleans where nothing is lost by that: 007 stays text. Empty cells are gaps."""
    present = filled(cells)
    values = pc.if_else(present, cells, None)
    given = cells.filter(present)
    if _all_match(given, _WHOLE):
        return values.cast(pa.int64()).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    if _all_match(given, _DECIMAL if decimal_comma else _DECIMAL.replace(",]", "]")):
        return pc.replace_substring(values, ",", ".").cast(pa.float64()).to_pandas()
    if _all_match(given, "(?i)true|false"):
        return values.cast(pa.bool_()).to_pandas().astype("boolean")
    return _composed(unguarded(values).to_pandas())


def _all_match(cells: Cells, pattern: str) -> bool:
    return bool(matches(cells[:SAMPLE_ROWS], pattern).all() and matches(cells, pattern).all())


def join(raw: RawNetwork, nodes: Any, node_key: str | int | None) -> RawNetwork:
    """Add the attributes in a grid, a data frame or a mapping. The column `node_key` names the nodes."""
    return _join_grid(raw, nodes, node_key) if isinstance(nodes, Grid) else _join_frame(raw, nodes, node_key)


def _join_grid(raw: RawNetwork, grid: Grid, node_key: str | int | None) -> RawNetwork:
    if not len(grid):
        raise InputError("The node table is empty.")
    if without_comments(grid)[0].width == 1:
        return _join_labels(raw, without_comments(grid)[0])
    known = {text for ids in _id_columns(raw) for text in ids.tolist()}
    table = find_table(grid, None, lambda row: _is_header(row, known), lambda row: False)
    if table.header is None and _first_row_is_foreign(table.body, known):
        table = Table(table.body.row(0), table.body[1:])
    if len(table.body) and table.body.row(len(table.body) - 1)[0] not in known:
        table = without_total(table)
    table.check_widths()
    names = table.names
    if table.header is None and len(names) == 2:
        names = ["node", "group"]
    check_limit(len(names) * len(table.body), "attribute values")
    cells = {name: table.body.column(position) for position, name in enumerate(names)}
    usual = _usual_keys(names, table.header)
    keys = _possible_keys(names, usual, node_key) if table.header or node_key else usual
    texts = pd.DataFrame({name: unguarded(cells[name]).to_pandas() for name in keys})
    values = pd.DataFrame(
        {name: typed_cells(column, grid.delimiter != ",") for name, column in cells.items()}
    )
    groups = [pc.unique(column) for name, column in cells.items() if values[name].dtype == "str"]
    notes = [
        note for found in groups if len(found) < len(values) for note in lookalike_notes(found, "values")
    ]
    return _join(raw, texts, values, usual).noting(*table.notes, *notes)


def _join_frame(raw: RawNetwork, nodes: Any, node_key: str | int | None) -> RawNetwork:
    """Add the attributes in a data frame, or the groups in a mapping from node to group."""
    is_table = isinstance(nodes, pd.DataFrame)
    if isinstance(nodes, Mapping):
        nodes = pd.Series(list(nodes.values()), pd.Index(list(nodes), tupleize_cols=False))
    if isinstance(nodes, pd.Series):
        nodes = nodes.to_frame("group" if nodes.name is None else nodes.name)
    values = nodes.set_axis(distinct_names(map(str, nodes.columns)), axis=1).reset_index(drop=True)
    keys = {name: values[name] for name in _usual_keys(list(values), None) if values[name].is_unique}
    (index_name,) = distinct_names(["index"], values.columns)
    index = {index_name: pd.Series(nodes.index.to_flat_index(), dtype=object)}
    has_id_column = any(key(name) in ID_COLUMNS[:-1] for name in keys)
    if not isinstance(nodes.index, pd.RangeIndex):
        keys = index | keys
    elif not has_id_column:
        keys |= index
    usual = list(keys) if is_table else [index_name]
    columns = dict(values.items()) | index
    names = _possible_keys(list(values), usual, node_key) if is_table else usual
    return _join(raw, pd.DataFrame({name: columns[name] for name in names}), values, usual)


def _is_header(row: Sequence[str], known: set[str]) -> bool:
    return any(key(cell) in ID_COLUMNS for cell in row) and len(row) > 1 and row[0] not in known


def _first_row_is_foreign(body: Grid, known: set[str]) -> bool:
    """A first row of words that names no node, above rows that do, is a header."""
    first, *rest = [{cell.casefold() for cell in row} for row in body.head(SAMPLE_ROWS)] or [set()]
    known = {text.casefold() for text in known}
    return not known & first and not any(map(is_number, first)) and any(known & row for row in rest)


def _possible_keys(names: list[str], usual: list[str], node_key: str | int | None) -> list[str]:
    if node_key is not None:
        return [names[choose_column(node_key, names)]]
    return [
        *usual,
        *(name for name in names[:_MOST_KEYS] if name not in usual and key(name) not in GROUP_COLUMNS),
    ]


def _usual_keys(names: list[str], header: list[str] | None) -> list[str]:
    """The columns named like ids; else the first, and the next if the first only numbers the rows."""
    named = [name for name in names if key(name) in ID_COLUMNS]
    named.sort(key=lambda name: ID_COLUMNS.index(key(name)))
    # A label is as often a group as a name.
    if any(key(name) != "label" for name in named):
        return named
    return list(dict.fromkeys([*names[: 2 if header and not header[0] else 1], *named]))


def _join_labels(raw: RawNetwork, grid: Grid) -> RawNetwork:
    """One label a line, for nodes that are numbered from 0 or from 1."""
    name, first = "group", grid.row(0)[0]
    if key(first) in ("group", "label", "class", "community", "cluster", "x") and len(grid) > 1:
        name, grid = first, grid[1:]
    if not len(grid) or grid.lines[-1] - grid.lines[0] >= len(grid):
        raise InputError("A file with one label a line cannot have empty lines between its labels.")
    for ids in _id_columns(raw):
        if ids.str.fullmatch("[0-9]{1,9}").all():
            low, high = ids.astype(int).min(), ids.astype(int).max()
            starts = [start for start in (0, 1) if start <= low and high < start + len(grid)]
            if len(starts) == 1:
                numbers = pd.DataFrame({"line": (np.arange(len(grid)) + starts[0]).astype(str)})
                return _join(raw, numbers, pd.DataFrame({name: typed_cells(grid.column(0))}), ["line"], ids)
    raise InputError(
        f"The label file has {counted(len(grid), 'line')} of one label each, which does not tell "
        f"which of the {len(raw.ids):,} nodes has which. Put each node's id before its label."
    )


def _id_columns(raw: RawNetwork) -> list[pd.Series]:
    """What a node table may call the nodes: their ids, or a number or name from the network file."""
    columns = [pd.Series([str(node) for node in raw.ids], dtype="str")]
    if raw.attributes is not None:
        named = [name for name in raw.attributes if str(name).lower() in ("id", "title", *NAME_COLUMNS)]
        columns += [
            raw.attributes[name].astype("str") for name in named if raw.attributes[name].notna().all()
        ]
    return [column for column in columns if column.is_unique] or columns[:1]


def _choose_key(known: list[pd.Series], texts: pd.DataFrame, usual: list[str]) -> tuple[pd.Series, str, int]:
    """The ids and the column that match the most nodes, and how many those are."""
    # A column such as the manager's id holds nodes too, but many of them more than once.
    distinct = [name for name in texts if texts[name].nunique() >= 0.9 * (texts[name] > "").sum()]
    keys = [name for name in texts if name in distinct or (name in usual and key(name) in ID_COLUMNS)]
    if not any(own.isin(texts[name]).any() for own in known for name in keys):
        keys = [name for name in texts if name in usual]
    found = [(own, name, int(own.isin(texts[name]).sum())) for own in known for name in keys or texts]
    ids, column, most = max(found, key=lambda match: match[2])
    if not most:
        spelt = text_cells(pd.concat([known[0], texts.iloc[:, 0]]).dropna().unique().tolist())
        problem = f"The node table names none of the network's nodes, such as {shown(known[0].iloc[0])}."
        raise InputError(" ".join([problem, *lookalike_notes(spelt, "nodes")]))
    if column in usual and (key(column) in ID_COLUMNS or len(keys) == 1):
        return ids, column, most
    rivals = {
        name: count
        for own, name, count in found
        if own is ids and (count == most or (column not in usual and 2 * count >= most))
        if name == column or not texts[name].equals(texts[column])
    }
    if len(rivals) > 1:
        raise InputError(
            "Several columns of the node table could name the nodes.",
            [
                Reading(
                    f"{shown(name)}, which names {count:,} of {counted(len(ids), 'node')}", {"node_key": name}
                )
                for name, count in sorted(rivals.items(), key=lambda rival: -rival[1])
            ],
        )
    return ids, column, most


def _join(
    raw: RawNetwork, keys: pd.DataFrame, values: pd.DataFrame, usual: list[str], ids: pd.Series | None = None
) -> RawNetwork:
    """Match rows to nodes by one of the columns in `keys`, of which some are the `usual` ones for that."""
    texts = keys.astype("str").apply(_composed)
    known = [_composed(own) for own in ([ids] if ids is not None else _id_columns(raw))]
    # pandas turns a column of whole numbers into 1.0, 2.0... as soon as it has a gap.
    if not known[0].str.endswith(".0").any():
        texts = texts.apply(lambda column: column.str.replace(r"^(\d+)\.0$", r"\1", regex=True))
    ids, column, n_matched = _choose_key(known, texts, usual)
    raw = replace(raw, node_columns=tuple(values))
    named = texts[column].notna() & (texts[column] != "")
    values = values.drop(columns=column, errors="ignore")[named].set_axis(pd.Index(texts[column][named]))
    if not values.index.is_unique:
        values = values[~values.astype("str").assign(**{"\0": values.index}).duplicated().to_numpy()]
        if not values.index.is_unique:
            twice = values.index[values.index.duplicated()][0]
            raise InputError(f"The node table has rows for {shown(twice)} that disagree. Keep one of them.")

    is_new = ~values.index.isin(ids) & ~values.index.isin(known[0])
    originals = dict(zip(texts[column], keys[column].astype(object), strict=True)) if is_new.any() else {}
    as_text = all(isinstance(node, str) for node in raw.ids)
    new = [text if as_text else originals[text] for text in values.index[is_new]]
    # As objects, whole numbers stay whole when gaps appear among them.
    joined = values.astype({name: object for name in values if values[name].dtype.kind in "iub"})
    joined = joined.reindex([*ids, *values.index[is_new]]).reset_index(drop=True)
    if raw.attributes is not None and "mode" in joined and list(raw.attributes) == ["mode"]:
        raw = replace(raw, attributes=None)  # The table says itself what the edges only showed.
    if raw.attributes is not None:
        joined.columns = distinct_names(joined.columns, map(str, raw.attributes.columns))
        joined = pd.concat([raw.attributes.astype(object).reindex(joined.index), joined], axis=1)
    note = f"The node table describes {n_matched:,} of {counted(len(raw.ids), 'node')}"
    note += f", and adds {counted(len(new), 'isolated node')}." if new else "."
    unmatched = [*ids[~ids.isin(values.index)], *values.index[is_new]] if new else []
    alike = lookalike_notes(text_cells(unmatched), "nodes")
    return replace(raw, ids=[*raw.ids, *new], attributes=joined).noting(note, *alike)


def _composed(texts: pd.Series) -> pd.Series:
    """With accents stored in one way."""
    return texts if texts.dropna().str.isascii().all() else texts.str.normalize("NFC")
