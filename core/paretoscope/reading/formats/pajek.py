"""Pajek networks and projects: vertices, arcs, edges, their list forms, matrices, partitions and vectors."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from paretoscope.arrays import Floats, Integers
from paretoscope.errors import InputError
from paretoscope.network.attributes import distinct_names
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.reading.formats.gml import unescaped
from paretoscope.reading.grid import Cells, Grid, matches, split_text, text_cells
from paretoscope.reading.numbers import PLAIN, parse_numbers, shown
from paretoscope.reading.options import FORMATS
from paretoscope.reading.raw import EdgeColumn, RawNetwork, named_by_labels
from paretoscope.reading.tables.matrix import matrix_entries
from paretoscope.reading.tables.node_table import typed_cells

_HEADING = re.compile(r"^[ \t]*\*([A-Za-z]+)(.*)\n?", re.M)
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_NUMBER = re.compile(PLAIN)
_SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")
_NODE_VALUES = ("partition", "vector", "permutation", "cluster", "hierarchy")


class _Section(NamedTuple):
    kind: str
    argument: str
    text: str
    line: int
    """Of the heading."""

    def grid(self) -> Grid:
        grid = split_text(self.text, first_line=self.line + 1)
        return grid[~grid.marked]


class _Vertices(NamedTuple):
    numbers: Cells
    first_mode: int
    """How many vertices the first mode of a two-mode network has; 0 for one mode."""
    attributes: pd.DataFrame

    def find(self, cells: Cells, lines: Integers) -> Integers:
        """Positions of vertices given by number or, as Pajek allows, by label."""
        found = pc.index_in(cells, self.numbers)
        if found.null_count and "label" in self.attributes:
            labels = text_cells(self.attributes["label"].fillna("").tolist())
            found = pc.coalesce(found, pc.index_in(cells, labels))
        if found.null_count:
            first, count = pc.index(found.is_null(), True).as_py(), len(self.numbers)
            raise InputError(
                f"In line {lines[first]}, {shown(cells[first])} is none of the {count:,} vertices."
            )
        return found.to_numpy()


class _Edges(NamedTuple):
    sources: Integers
    targets: Integers
    weights: Floats
    """NaN where none is given."""
    lines: Integers


def read_pajek(text: str) -> RawNetwork:
    sections = _sections(text)
    vertices, parts, notes, arcs, node_values = None, [], [], [], []
    for section in sections:
        if section.kind in _NODE_VALUES:
            values = (
                section if section.text.strip() or section.kind == "hierarchy" else next(sections, section)
            )
            if section.kind in ("partition", "vector"):
                node_values.append((section, values))
        elif section.kind == "network":
            if vertices is not None:
                notes.append(f"Only the first network was read; another begins in line {section.line}.")
                break
        elif section.kind == "vertices" and vertices is None:
            vertices = _vertices(section)
        elif section.kind in ("arcs", "edges", "arcslist", "edgeslist", "matrix") and vertices is not None:
            parts.append(_edges(section, vertices))
            arcs.append(np.full(len(parts[-1].sources), section.kind.startswith("arcs")))
        elif section.kind != "description":
            raise InputError(
                f"In line {section.line}, *{section.kind} is out of place. A Pajek file has *Vertices, then "
                "*Edges, *Arcs, *Edgeslist, *Arcslist or *Matrix."
            )
    if vertices is None or not parts:
        raise InputError("No usable edges: the file has no *Edges, *Arcs or *Matrix section.")
    for section, values in node_values:
        _add_values(vertices.attributes, section, values.grid())
    is_arc = np.concatenate(arcs)
    sources, targets, weights, lines = map(np.concatenate, zip(*parts, strict=True))
    # Most programs write a 1 for every edge of an unweighted network.
    weighted = not (np.isnan(weights) | (weights == 1)).all()
    columns: dict[str, EdgeColumn] = {"weight": pd.Series(weights).copy} if weighted else {}
    report = ImportReport(
        FORMATS["pajek"], weight=next(iter(columns), None), directed=bool(is_arc.any()), notes=tuple(notes)
    )
    ids = vertices.numbers.to_pylist()
    return named_by_labels(
        RawNetwork(
            ids,
            sources,
            targets,
            report,
            columns,
            vertices.attributes,
            lambda edge: f"line {lines[edge]}",
            n_listed=len(ids),
            arcs=is_arc,
        )
    )


def _sections(text: str) -> Iterator[_Section]:
    line, counted_to, heading, count = 1, 0, _HEADING.search(text), 0
    while heading:
        check_limit(count := count + 1, "sections")
        following = _HEADING.search(text, heading.end())
        line += text.count("\n", counted_to, heading.start())
        counted_to = heading.start()
        body = text[heading.end() : following.start() if following else None]
        yield _Section(heading[1].lower(), heading[2].strip(), body, line)
        heading = following


def _vertices(section: _Section) -> _Vertices:
    sizes = re.match(r"([0-9]{1,18})(?:\s+([0-9]{1,18}))?", section.argument)
    if sizes is None:
        raise InputError(f"In line {section.line}, *Vertices must be followed by their number.")
    count, first_mode = int(sizes[1]), int(sizes[2] or 0)
    check_limit(count, "nodes")
    check_limit(section.text.count("\n"), "rows")
    first = 0 if re.search(r"^[ \t]*0\s", section.text, re.M) else 1
    columns: dict[str, list[str]] = {}
    for number, line in enumerate(section.text.split("\n"), section.line + 1):
        words = [unescaped(quoted or bare) for quoted, bare in _WORD.findall(line)]
        if not words or line.lstrip().startswith(("%", "#")):
            continue
        if not (re.fullmatch("[0-9]{1,9}", words[0]) and 0 <= int(words[0]) - first < count):
            raise InputError(f"In line {number}, {shown(words[0])} is no vertex number from 1 to {count:,}.")
        for name, value in _vertex_values(words[1:]):
            if name not in columns:
                check_limit(count * (len(columns) + 1), "attribute values")
                columns[name] = [""] * count
            columns[name][int(words[0]) - first] = value
    labels = columns.pop("label", None)
    table = pd.DataFrame(
        {name: typed_cells(text_cells(cells)) for name, cells in columns.items()}, range(count)
    )
    if labels is not None:
        table["label"] = [label or None for label in labels]
    if first_mode:
        table["mode"] = 1 + (np.arange(count) >= first_mode)
    return _Vertices(pc.cast(np.arange(first, first + count), "large_string"), first_mode, table)


def _vertex_values(words: list[str]) -> Iterator[tuple[str, str]]:
    """A label, coordinates, a shape, and then pairs of a name and a value."""
    if words:
        yield "label", words.pop(0)
    for axis in "xyz":
        if words and _NUMBER.fullmatch(words[0]):
            yield axis, words.pop(0)
    if words and words[0] in _SHAPES:
        words.pop(0)
    words = [word for word in words if not re.fullmatch(r"\[[-\d,*]*\]", word)]  # Spans of time.
    yield from (
        (name, value) for name, value in zip(words[::2], words[1::2], strict=False) if name != "label"
    )


def _edges(section: _Section, vertices: _Vertices) -> _Edges:
    grid = section.grid()
    if section.kind == "matrix":
        n_rows = vertices.first_mode or len(vertices.numbers)
        n_columns = len(vertices.numbers) - vertices.first_mode
        if grid.widths.sum() != n_rows * n_columns:
            raise InputError(
                f"The matrix under line {section.line} must have {n_rows:,} by {n_columns:,} cells."
            )
        rows, columns, weights = matrix_entries(grid, 0)
        # A long row may run over several lines.
        sources, targets = np.divmod(
            (np.cumsum(grid.widths) - grid.widths)[rows] + columns, max(n_columns, 1)
        )
        return _Edges(sources, targets + vertices.first_mode, weights, grid.lines[rows])
    grid = grid.without_first(matches(grid.column(0), "[0-9]+:"))  # The number of a relation.
    heads = vertices.find(grid.column(0), grid.lines)
    if section.kind.endswith("list"):
        rows, _, cells = grid.tails(1)
        targets = vertices.find(pc.utf8_ltrim(cells, "-"), grid.lines[rows])
        return _Edges(heads[rows], targets, np.full(len(rows), np.nan), grid.lines[rows])
    if (grid.widths < 2).any():
        raise InputError(f"In {grid.place(int(grid.widths.argmin()))}, an edge has only one end.")
    third = grid.column(2)
    drawing = matches(third, r"[A-Za-z].*") & (grid.widths > 3) | matches(third, r"\[.*")
    weights = parse_numbers(pc.if_else(drawing, "", third), grid.place)
    return _Edges(heads, vertices.find(grid.column(1), grid.lines), weights, grid.lines)


def _add_values(attributes: pd.DataFrame, section: _Section, values: Grid) -> None:
    if len(values) == len(attributes):
        (name,) = distinct_names([section.argument.strip('"') or section.kind], attributes.columns)
        attributes[name] = typed_cells(values.column(0))
