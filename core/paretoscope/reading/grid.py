"""Rows of text cells, ragged or not, held in one Arrow array so that no Python object is made for a cell."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from paretoscope.arrays import Integers
from paretoscope.errors import InputError
from paretoscope.network.limits import LIMITS, check_limit
from paretoscope.reading.csv_guard import UNGUARD
from paretoscope.reading.options import WHITESPACE

Cells: TypeAlias = pa.LargeStringArray
COMMENT_MARKS = ("#", "%", "//", "```")


@dataclass(frozen=True)
class Grid:
    """The rows that hold anything, with their cells trimmed."""

    cells: Cells
    starts: Integers
    """Where each row begins in `cells`."""
    widths: Integers
    """The cells of each row, up to its last filled one."""
    lines: Integers
    """The line of the file that each row came from."""
    marked: NDArray[np.bool_]
    """Whether each row begins with an unquoted comment mark."""
    n_lines: int
    delimiter: str | None = None
    """None for a spreadsheet."""

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | NDArray) -> "Grid":
        by_row = "starts", "widths", "lines", "marked"
        return replace(self, **{name: getattr(self, name)[rows] for name in by_row})

    @property
    def width(self) -> int:
        return int(self.widths.max(initial=0))

    def row(self, position: int) -> list[str]:
        width = int(self.widths[position])
        return self.cells.slice(self.starts[position], min(width, LIMITS["columns"] + 1)).to_pylist()

    def head(self, n_rows: int) -> list[list[str]]:
        return [self.row(position) for position in range(min(n_rows, len(self)))]

    def column(self, position: int) -> Cells:
        """One cell of each row; empty where a row is too short."""
        return self.cells.take(pa.array(self.starts + position, mask=self.widths <= position)).fill_null("")

    def tails(self, first_column: int) -> tuple[Integers, Integers, Cells]:
        """The row, the distance from `first_column` and the text of every cell from that column on."""
        counts = np.maximum(self.widths - first_column, 0)
        rows = np.repeat(np.arange(len(self), dtype=np.int32), counts)
        columns = np.arange(len(rows), dtype=np.int32) - (np.cumsum(counts) - counts).astype(np.int32)[rows]
        return rows, columns, self.cells.take((self.starts + first_column).astype(np.int32)[rows] + columns)

    def without_first(self, rows: NDArray[np.bool_]) -> "Grid":
        """Drop the first cell of some rows."""
        return replace(self, starts=self.starts + rows, widths=self.widths - rows)

    def place(self, position: int) -> str:
        """Where a row is, in the words of the program that shows the file."""
        return f"{'row' if self.delimiter is None else 'line'} {self.lines[position]}"


def mask(flags: pa.BooleanArray) -> NDArray[np.bool_]:
    return flags.to_numpy(zero_copy_only=False)


def matches(cells: Cells, pattern: str) -> NDArray[np.bool_]:
    """Whether each cell matches a regular expression as a whole."""
    return mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def filled(cells: Cells) -> NDArray[np.bool_]:
    return mask(pc.not_equal(cells, ""))


def text_cells(texts: Iterable[str]) -> Cells:
    return pa.array(texts, pa.large_string())


def series_cells(values: pd.Series) -> Cells:
    """Values of any type as text; empty where missing."""
    cells = pa.array(values.astype("str").fillna(""), pa.large_string())
    return pc.utf8_trim_whitespace(cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells)


def check_lines(text: str) -> None:
    """Refuse an overlong line, in a few long strides through the text."""
    start, stride = 0, LIMITS["characters in a line"] + 1
    while len(text) - start >= stride:
        start = text.rfind("\n", start, start + stride) + 1
        check_limit(0 if start else stride, "characters in a line")


def split_text(text: str, delimiter: str = WHITESPACE, *, quotes: bool = True, first_line: int = 1) -> Grid:
    """Split text into lines and cells. `WHITESPACE` stands for any run of spaces and tabs."""
    check_lines(text)
    check_limit(text.count("\n"), "rows")
    check_limit(text.count(delimiter) + (text.count("\t") if delimiter == WHITESPACE else 0), "cells")
    lines = pc.split_pattern(text_cells([text.removesuffix("\n")]), "\n").values
    trimmed = pc.utf8_trim_whitespace(lines)
    marked = np.zeros(len(lines), bool)
    for mark in COMMENT_MARKS:
        marked |= mask(pc.starts_with(trimmed, mark))
    if delimiter == WHITESPACE:
        lines = trimmed
        rows = pc.ascii_split_whitespace(lines)
    else:
        rows = pc.split_pattern(lines, delimiter)
    cells, offsets = pc.utf8_trim_whitespace(rows.values), rows.offsets.to_numpy()
    numbers: Integers = np.arange(len(lines), dtype=np.int32)
    if quotes and '"' in text:
        quoted = cells[: offsets[text.count("\n", 0, text.rfind('"')) + 1]]  # Often the header alone.
        if matches(quoted, r'"[^"]*"|[^"]*').all():
            bare = pc.utf8_trim_whitespace(pc.utf8_trim(quoted, '"'))
            cells = pa.concat_arrays([bare, cells[len(quoted) :]])
        else:
            cells, offsets, numbers = _flatten(_quoted_rows(lines, marked, delimiter, first_line))
            marked = marked[numbers]
    return _grid(cells, offsets, numbers + first_line, marked, delimiter)


def grid_of(rows: Iterable[list[str]]) -> Grid:
    """The rows of a spreadsheet."""
    cells, offsets, numbers = _flatten(enumerate(rows))
    # Here an apostrophe is part of the text, so it must outlast the undoing of a CSV file's guards.
    cells = pc.replace_substring_regex(cells, UNGUARD, r"''\1")
    return _grid(cells, offsets, numbers + 1, np.zeros(len(numbers), bool), None)


def grid_of_frame(frame: pd.DataFrame) -> Grid:
    """The rows of a data frame as text, without its header."""
    n_rows, width = frame.shape
    stacked = pa.concat_arrays([series_cells(column) for _, column in frame.items()])
    cells = stacked.take(np.arange(n_rows * width).reshape(width, n_rows).T.ravel())
    return _grid(cells, np.arange(n_rows + 1) * width, np.arange(n_rows) + 1, np.zeros(n_rows, bool), None)


def _grid(cells: Cells, offsets: Integers, lines: Integers, marked: NDArray, delimiter: str | None) -> Grid:
    starts, ends = offsets[:-1], offsets[1:]
    has_text = filled(cells)
    if not has_text.all():
        after_filled = np.concatenate([[0], np.flatnonzero(has_text) + 1])
        ends = after_filled[np.searchsorted(after_filled, ends, side="right") - 1]
    widths = np.maximum(ends - starts, 0)
    return Grid(cells, starts, widths, lines, marked, len(lines), delimiter)[widths > 0]


def _flatten(rows: Iterator[tuple[int, list[str]]]) -> tuple[Cells, Integers, Integers]:
    """Numbered rows as cells, offsets and row numbers, a batch at a time to keep memory low."""
    parts, widths, numbers = [text_cells([])], [np.zeros(1, int)], [np.zeros(0, int)]
    while batch := list(islice(rows, 500)):
        parts.append(text_cells([cell for _, row in batch for cell in row]))
        widths.append(np.array([len(row) for _, row in batch]))
        numbers.append(np.array([number for number, _ in batch]))
    cells = pc.utf8_trim_whitespace(pa.concat_arrays(parts))
    return cells, np.cumsum(np.concatenate(widths)), np.concatenate(numbers)


def _quoted_rows(
    lines: Cells, marked: NDArray[np.bool_], delimiter: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    """Rows whose quotes hold delimiters, quotes or line ends, each with the position of its first line."""
    start = 0

    def feed() -> Iterator[str]:
        batches = (lines.slice(first, 20_000).to_pylist() for first in range(0, len(lines), 20_000))
        for position, line in enumerate(chain.from_iterable(batches)):
            if position == start and marked[position] and line.count('"') % 2:
                line = line.replace('"', "'")  # A stray quote in a comment must not swallow the next lines.
            yield (line.replace("\t", " ") if delimiter == WHITESPACE else line) + "\n"
        if start < len(lines):
            raise csv.Error

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            position, start = start, reader.line_num
            yield position, row
    except csv.Error:
        raise InputError(f'A quotation mark (") on line {start + first_line} is never closed.') from None
