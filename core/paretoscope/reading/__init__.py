"""Files and other libraries' graphs, as a `Network`.

`parse` takes a source apart, which is the slow step; `finish` applies the choices that a preview can change.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from paretoscope.errors import InputError
from paretoscope.network import build
from paretoscope.network.network import Network, Origin
from paretoscope.reading.dispatch import read_file, read_node_grid
from paretoscope.reading.files import load
from paretoscope.reading.formats.objects import read_object
from paretoscope.reading.options import ParseOptions, Upload
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.tables.node_table import join_frame, join_grid
from paretoscope.reading.weights import weigh

Source = Any
"""A path, an `Upload`, a `Network`, a networkx or igraph graph, a matrix, or a pandas table of edges."""


def read(
    source: Source,
    *,
    nodes: Source = None,
    weight: str | int | bool | None = None,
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

    Options left at None are worked out from the source.

    Args:
        source: See `Source`. A file may be compressed.
        nodes: Node attributes: a table or label file, a data frame, or a mapping from node to group.
        weight: The column or edge attribute with the weights, or False to ignore them.
        drop_negative: Drop edges of negative weight, which are otherwise an error.
        largest_component: Keep only the largest connected component.
        format: One of `reading.options.FORMATS`.
        columns: The two columns with the ends of each edge, by name or by number from 1.
        header: Whether the first row of an edge list names its columns.
        delimiter: The character between cells; a space stands for any run of spaces and tabs.
        decimal: '.' or ','.
        encoding: Needed only for text that is neither Unicode nor Western European.
        sheet: The sheet of a workbook that holds the edges.

    >>> read(Upload("friends.csv", b"from,to\\nAda,Bo\\nBo,Cy"))
    <Network 'friends': 3 nodes, 2 edges>
    """
    if isinstance(source, Network) and nodes is None and weight is None:
        return build.largest_component(source) if largest_component else source
    raw = parse(source, ParseOptions(format, columns, header, delimiter, decimal, encoding, sheet))
    if nodes is not None:
        raw = with_nodes(raw, nodes, encoding)
    return finish(raw, weight=weight, drop_negative=drop_negative, largest_component=largest_component)


def parse(source: Source, options: ParseOptions) -> RawNetwork:
    """Every row of a source, with the columns that could serve as weights."""
    if not _is_file(source):
        return read_object(source, options)
    file = load(source)
    given = {name: value for name, value in vars(options).items() if value is not None}
    return replace(read_file(file, options), origin=Origin(file.name, given, paths_of(source)))


def with_nodes(raw: RawNetwork, nodes: Source, encoding: str | None = None) -> RawNetwork:
    """Add the attributes in a node table. Nodes that only the table names come in isolated."""
    if not len(raw.sources):
        raise InputError("No usable edges.")
    if _is_file(nodes):
        file, old = load(nodes), raw.origin
        origin = replace(old, options={**old.options, "nodes": file.name}, paths=old.paths + paths_of(nodes))
        return replace(join_grid(raw, read_node_grid(file, encoding)), origin=origin)
    if isinstance(nodes, pd.DataFrame | pd.Series | Mapping):
        return join_frame(raw, nodes)
    raise InputError("Give the node table as a path, a pandas table or a mapping from node to group.")


def finish(
    raw: RawNetwork,
    *,
    weight: str | int | bool | None = None,
    drop_negative: bool = False,
    largest_component: bool = False,
) -> Network:
    """The network in a parsed source."""
    raw, weights = weigh(raw, weight, drop_negative)
    network = build.build_network(
        raw.ids,
        raw.sources,
        raw.targets,
        weights,
        attributes=raw.attributes,
        name=raw.name,
        report=raw.report,
    )
    choices = {"weight": None if weight is True else weight, "drop_negative": drop_negative or None}
    given = {name: value for name, value in choices.items() if value is not None}
    network = replace(network, origin=replace(raw.origin, options={**raw.origin.options, **given}))
    if raw.n_listed:
        network = replace(network, origin=replace(network.origin, order=raw.ids[: raw.n_listed]))
    return build.largest_component(network) if largest_component else network


def paths_of(file: Source) -> tuple[Path, ...]:
    """Where a file is on this machine: nowhere, for an upload."""
    return () if isinstance(file, Upload) else (Path(file).expanduser().absolute(),)


def _is_file(source: Source) -> bool:
    return isinstance(source, str | os.PathLike | Upload)
