"""Tables as CSV and xlsx, in which text stays text."""

import io
import math
from collections.abc import Mapping

import pandas as pd

from paretoscope.errors import InputError
from paretoscope.reading.csv_guard import FORMULA, HARMLESS

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
# Other separators are quoted too, for spreadsheets that split at them; so is what would read as a comment.
_NEEDS_QUOTES = r'[",;\t\r\n]|^(?:[#%]|//|```)'


def csv_text(table: pd.DataFrame) -> str:
    """A table without its index. Numbers keep every digit, and formulas are guarded as `csv_guard` says."""
    header = ",".join(_csv_cells(pd.Series([str(name) for name in table.columns], dtype="str")))
    columns = [_csv_cells(table.iloc[:, position]) for position in range(table.shape[1])]
    return "\n".join([header, *map(",".join, zip(*columns, strict=True)), ""])


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8, with a byte-order mark only where Excel would garble the text without one."""
    text = csv_text(table)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def check_sheets(sheets: Mapping[str, pd.DataFrame]) -> None:
    """Refuse what a workbook cannot hold."""
    for name, table in sheets.items():
        if len(table) >= SHEET_ROWS or table.shape[1] > SHEET_COLUMNS:
            raise InputError(f"The table {name} is too large for a spreadsheet. Export it as CSV.")
        for heading, column in table.select_dtypes(exclude="number").items():
            if (column.astype("str").str.len() > CELL_CHARACTERS).any():
                raise InputError(f"A value of {heading} is too long for a spreadsheet. Export it as CSV.")


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A workbook with a sheet for each table."""
    import xlsxwriter

    check_sheets(sheets)
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(map(str, table.columns)):
                sheet.write_string(0, column, heading, bold)
                sheet.set_column(column, column, min(max(len(heading) + 2, 12), 40))
                values = table.iloc[:, column].reset_index(drop=True).dropna()
                for row, value in zip((values.index + 1).tolist(), values.tolist(), strict=True):
                    if isinstance(value, bool):
                        sheet.write_boolean(row, column, value)
                    elif _fits_a_cell(value):
                        sheet.write_number(row, column, value)
                    else:
                        sheet.write_string(row, column, str(value))
    return stream.getvalue()


def _fits_a_cell(value: object) -> bool:
    """A spreadsheet keeps 15 digits of a whole number."""
    return (isinstance(value, float) and math.isfinite(value)) or (
        isinstance(value, int) and abs(value) < 10**15
    )


def _csv_cells(column: pd.Series) -> list[str]:
    text = column.astype("str").fillna("")
    if not pd.api.types.is_numeric_dtype(column):
        text = text.mask(text.str.match(FORMULA) & ~text.str.fullmatch(HARMLESS), "'" + text)
        text = text.mask(text.str.contains(_NEEDS_QUOTES), '"' + text.str.replace('"', '""') + '"')
    return text.tolist()
