"""A table of runs from a CSV file or a workbook, as people save them."""

import os
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from paretoscope.arrays import Floats
from paretoscope.comparison.columns import find_columns, is_heading
from paretoscope.errors import InputError
from paretoscope.network.limits import check_limit
from paretoscope.reading.files import decode, is_zip, load, unpack
from paretoscope.reading.grid import Grid, filled, matches
from paretoscope.reading.numbers import is_number, parse_numbers, shown
from paretoscope.reading.options import ParseOptions, Upload
from paretoscope.reading.tables import workbook
from paretoscope.reading.tables.delimiters import split_table
from paretoscope.reading.tables.preamble import PREAMBLE_ROWS, Table, find_table, unguarded

_MISSING = r"(?i)#?n/?a|nan|null|none|[-–—]"
_INFINITE = r"(?i)[-+]?(inf(inity)?|∞)"


class RunsFile:
    """The cells of a file. Which of its columns are numbers is known only when they have been chosen."""

    def __init__(self, source: str | os.PathLike[str] | Upload, decimal: str | None = None) -> None:
        self._decimal = ParseOptions(decimal=decimal).decimal
        grid = _grid(unpack(load(source)).data)
        self._table: Table = find_table(grid, True, _is_header, lambda row: False)
        self._table.check_widths()
        body, names = self._table.body, self._table.names
        check_limit(len(names) * len(body), "cells")
        columns = {name: body.column(position) for position, name in enumerate(names)}
        self.text = pd.DataFrame(
            {
                name: pc.if_else(filled(cells), unguarded(cells), None).to_pandas()
                for name, cells in columns.items()
            }
        ).set_axis(pd.Index(body.lines, name="row" if body.delimiter is None else "line"))

    @cached_property
    def value_columns(self) -> list[str]:
        """The columns that could be compared: those that begin with a number and play no other part."""
        firsts = self.text.head(1000).bfill().head(1).fillna("")
        numeric = [name for name in firsts if any(map(is_number, firsts[name])) and not is_heading(name)]
        return list(dict.fromkeys([name for name in firsts if is_heading(name, "value")] + numeric))

    def likeliest_value(self) -> str:
        """For a page, where the choice is on show: the usual column, or else the last of numbers."""
        try:
            return find_columns(self.text)["value"]
        except InputError:
            if not self.value_columns:
                raise
            return self.value_columns[-1]

    def names(self, heading: str) -> pd.Series:
        """A column of names. Two that only a slip of typing tells apart would split one sample in two."""
        names = self.text[heading].str.normalize("NFC")
        distinct = names.dropna().drop_duplicates()
        plain = distinct.str.normalize("NFKC").str.casefold().str.split().str.join(" ").str.rstrip(".")
        if plain.duplicated().any():
            alike = distinct[plain == plain[plain.duplicated()].iloc[0]]
            one, other = (f"{shown(name)} in {names.index.name} {at}" for at, name in alike.head(2).items())
            raise InputError(
                f"The column {heading} has {one} and {other}. Spell them alike, or clearly apart."
            )
        return names

    def numbers(self, name: str) -> Floats:
        """A column, with NaN where a cell is empty or says that it has no value."""
        body = self._table.body
        cells = unguarded(body.column(self._table.names.index(name)))
        infinite = matches(cells, _INFINITE)
        finite = pc.if_else(matches(cells, _MISSING) | infinite, "", cells)
        values = parse_numbers(
            finite, lambda row: f"{body.place(row)}, column {name}", self._decimal, body.delimiter
        )
        return np.where(infinite, np.where(matches(cells, "-.*"), -np.inf, np.inf), values)


def _grid(data: bytes) -> Grid:
    if is_zip(data):
        sheets = workbook.read_sheets(data).values()
        return max(sheets, key=lambda sheet: any(map(_is_header, sheet.head(PREAMBLE_ROWS))))
    grid = split_table(decode(data)[0], None)
    if not len(grid):
        raise InputError("The file has no runs: it is empty.")
    return grid


def _is_header(row: Sequence[str]) -> bool:
    return any(is_heading(cell, "algorithm") for cell in row) and sum(map(is_heading, row)) > 1
