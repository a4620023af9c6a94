"""Files and other libraries' graphs, as a `Network`.

`parse` takes a source apart, which is the slow step; `finish` applies the choices that a preview can change.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paretoscope.errors import InputError
from paretoscope.network import build
from paretoscope.network.attributes import typed_table
from paretoscope.network.network import Network, Origin
from paretoscope.network.records import EdgeRecords
from paretoscope.reading.dispatch import read_file, read_node_file
from paretoscope.reading.files import load
from paretoscope.reading.formats.objects import read_object
from paretoscope.reading.numbers import shown
from paretoscope.reading.options import ParseOptions, Upload
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.tables.node_table import join, typed_cells
from paretoscope.reading.vocabulary import find_column, is_time, key
from paretoscope.reading.weights import weigh

Source = Any
"""A path, an `Upload`, a `Network`, a networkx or igraph graph, a matrix, or a pandas table of edges."""


def read(
    source: Source,
    *,
    nodes: Source = None,
    node_key: str | int | None = None,
    label: str | bool | None = None,
    groups: str | bool | None = None,
    weight: str | int | bool | None = None,
    count_repeats: bool | None = None,
    directed: bool | None = None,
    skip_bad_rows: bool = False,
    drop_negative: bool = False,
    largest_component: bool = False,
    format: str | None = None,
    columns: tuple[str | int, str | int] | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Network:
    """Read a network. Its `report` says what became of every row; anything unusable raises `InputError`.

    Options left at None are worked out from the source. Where it can be read in several ways, the error's
    `readings` give the options for each.

    Args:
        source: See `Source`. A file may be compressed.
        nodes: Node attributes: a table or label file, a data frame, or a mapping from node to group.
        node_key: The node table's column that names the nodes, by name or by number from 1.
        label: The attribute to show in place of the ids, or False for the ids.
        groups: The attribute with the known groups, or False for none.
        weight: The column or edge attribute with the weights, or False to ignore them.
        count_repeats: Whether the rows for one pair add up. By default they do if they have weights, or are
            a log or a multigraph.
        directed: Whether exports call the edges directed. Detection ignores direction.
        skip_bad_rows: Skip and count rows with too many cells, a spreadsheet error or no usable weight.
        drop_negative: Drop edges of negative weight, which are otherwise an error.
        largest_component: Keep only the largest connected component.
        format: One of `reading.options.FORMATS`.
        columns: The two columns with the ends of each edge, by name or by number from 1.
        header: Whether the first row of a table names its columns.
        delimiter: The character between cells; a space stands for any run of spaces and tabs.
        decimal: '.' or ','.
        encoding: Needed only for text that is neither Unicode nor Western European.
        sheet: The sheet of a workbook that holds the edges.

    >>> read(Upload("friends.csv", b"from,to\\nAda,Bo\\nBo,Cy"))
    <Network 'friends': 3 nodes, 2 edges>
    """
    choices: dict[str, Any] = {
        "label": label,
        "groups": groups,
        "weight": weight,
        "count_repeats": count_repeats,
        "directed": directed,
    }
    if isinstance(source, Network) and nodes is None and all(value is None for value in choices.values()):
        return build.largest_component(source) if largest_component else source
    raw = parse(
        source, ParseOptions(format, columns, header, delimiter, decimal, encoding, sheet, skip_bad_rows)
    )
    raw = with_nodes(raw, nodes, encoding, node_key)
    if isinstance(source, Network):
        kept = {"label": source.label, "groups": source.groups, "count_repeats": source.report.count_repeats}
        choices |= {name: value for name, value in kept.items() if choices[name] is None}
    return finish(raw, **choices, drop_negative=drop_negative, largest_component=largest_component)


@contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError(
            "There is not enough free memory to read this. Close other programs, or use a part of it."
        ) from None


@_within_memory()
def parse(source: Source, options: ParseOptions) -> RawNetwork:
    """Every row of a source, with the columns that could serve as weights."""
    if _is_file(source):
        file = load(source)
        given = {name: value for name, value in vars(options).items() if value != getattr(ParseOptions, name)}
        raw = replace(read_file(file, options), origin=Origin(file.name, given, paths_of(source)))
    else:
        raw = read_object(source, options)
    return replace(raw, skip_bad_rows=options.skip_bad_rows)


@_within_memory()
def with_nodes(
    raw: RawNetwork, nodes: Source, encoding: str | None = None, node_key: str | int | None = None
) -> RawNetwork:
    """Add the attributes in the source's own node table and in `nodes`. Unknown nodes come in isolated."""
    if not len(raw.sources):
        raise InputError("No usable edges.")
    if raw.own_nodes is not None:
        name, table = raw.own_nodes
        try:
            raw = join(raw, table, node_key if nodes is None else None)
        except InputError as error:
            if nodes is None and (error.readings or node_key is not None):
                raise
            raw = raw.noting(f"{name} was not used. {error.problem}")
    elif nodes is None and node_key is not None:
        raise InputError("A key column belongs to a node table, and none was given.")
    if _is_file(nodes):
        file = load(nodes)
        raw = replace(raw, origin=_given(raw.origin, nodes=file.name))
        raw = replace(raw, origin=replace(raw.origin, paths=raw.origin.paths + paths_of(nodes)))
        raw = join(raw, read_node_file(file, encoding), node_key)
    elif isinstance(nodes, pd.DataFrame | pd.Series | Mapping):
        raw = join(raw, nodes, node_key)
    elif nodes is not None:
        raise InputError("Give the node table as a path, a pandas table or a mapping from node to group.")
    return replace(raw, origin=_given(raw.origin, node_key=node_key))


@_within_memory()
def finish(
    raw: RawNetwork,
    *,
    label: str | bool | None = None,
    groups: str | bool | None = None,
    weight: str | int | bool | None = None,
    count_repeats: bool | None = None,
    directed: bool | None = None,
    drop_negative: bool = False,
    largest_component: bool = False,
) -> Network:
    """The network in a parsed source."""
    origin = _given(
        raw.origin,
        label=label,
        groups=groups,
        weight=None if weight is True else weight,
        count_repeats=count_repeats,
        directed=directed,
        drop_negative=drop_negative or None,
    )
    if directed is not None:
        raw = replace(raw, arcs=None, report=replace(raw.report, directed=directed))
    raw, weights, kept = weigh(raw, weight, drop_negative)
    arcs = np.full(len(kept), bool(raw.report.directed)) if raw.arcs is None else raw.arcs
    records = EdgeRecords(raw.sources, raw.targets, weights, arcs, _other_columns(raw)).where(kept)
    if count_repeats is None and weights is None:
        says_so = raw.multigraph or any(map(is_time, raw.edge_columns))
        count_repeats = build.is_multigraph(records.sources, records.targets, says_so) or None
    network = build.build_network(
        raw.ids,
        records.sources,
        records.targets,
        records.weights,
        attributes=raw.attributes,
        name=raw.name,
        report=raw.report,
        count_repeats=count_repeats,
        records=records,
    )
    if raw.n_listed:
        origin = replace(origin, order=raw.ids[: raw.n_listed])
    # The key of a node table has become the ids.
    label = False if label in raw.node_columns and label not in network.attributes else label
    network = replace(
        network, origin=origin, label=_attribute(network, label), groups=_attribute(network, groups)
    )
    network = build.largest_component(network) if largest_component else network
    return replace(network, report=replace(network.report, second_mode=int(network.second_mode.sum())))


def _given(origin: Origin, **options: Any) -> Origin:
    given = {name: value for name, value in options.items() if value is not None}
    return replace(origin, options={**origin.options, **given})


def _other_columns(raw: RawNetwork) -> pd.DataFrame:
    """All the edges' values but weights that are called so, or have no name of their own."""
    columns, weight = {}, raw.report.weight or ""
    nameless = key(weight) in ("weight", "thecells") or weight.startswith("column ")
    for name, fetch in raw.edge_columns.items():
        if name != weight or not nameless:
            values = fetch()
            columns[name] = (
                values if isinstance(values, pd.Series) else typed_cells(values, raw.delimiter != ",")
            )
    return typed_table(pd.DataFrame(columns, pd.RangeIndex(len(raw.sources))))


def _attribute(network: Network, wanted: str | bool | None) -> str | bool | None:
    if not isinstance(wanted, str):
        return False if wanted is False else None
    names = list(network.attributes)
    if (position := find_column(wanted, names)) is None or wanted.casefold() != names[position].casefold():
        choices = f"Choose from {', '.join(map(shown, names[:30]))}." if names else "They have none."
        raise InputError(f"The nodes have no attribute {shown(wanted)}. {choices}")
    return names[position]


def paths_of(file: Source) -> tuple[Path, ...]:
    """Where a file is on this machine: nowhere, for an upload."""
    return () if isinstance(file, Upload) else (Path(file).expanduser().absolute(),)


def _is_file(source: Source) -> bool:
    return isinstance(source, str | os.PathLike | Upload)
