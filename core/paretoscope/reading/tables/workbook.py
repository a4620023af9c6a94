"""xlsx workbooks, as grids of text."""

import io
import re
import zipfile
from typing import Any

from paretoscope.errors import InputError
from paretoscope.network.limits import check_limit
from paretoscope.reading.files import DAMAGE, open_zip
from paretoscope.reading.grid import Grid, grid_of
from paretoscope.reading.numbers import shown
from paretoscope.reading.vocabulary import ends_by_name, key

EDGE_SHEETS = ("edges", "edge", "links", "edgelist", "ties", "connections")
NODE_SHEETS = ("nodes", "node", "vertices", "nodelist", "elements", "attributes")
UNCALCULATED = "#formula with no stored value"
"""The text of such a cell, which programs other than spreadsheets write. It would otherwise seem empty."""
_BARE_FORMULA = re.compile(rb'<c (r="\w+")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


def read_sheets(data: bytes) -> dict[str, Grid]:
    """Every visible sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(_with_formulas_marked(data)))
        sheets = {
            sheet.name: _rows(book.get_sheet_by_name(sheet.name, load_merged_cells=True))
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except InputError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"The workbook is damaged or cut short ({error}).") from None
    grids = {name: grid_of([_text(cell) for cell in row] for row in rows) for name, rows in sheets.items()}
    if not any(map(len, grids.values())):
        raise InputError("No usable edges: the workbook is empty.")
    return {name: grid for name, grid in grids.items() if len(grid)}


def sheet_named(sheets: dict[str, Grid], names: tuple[str, ...]) -> str | None:
    return next((sheet for sheet in sheets if key(sheet) in names), None)


def edge_sheet(sheets: dict[str, Grid], wanted: str | None) -> str:
    """The sheet asked for, or else the one whose name or header speaks of edges, or else the first table."""
    if wanted is not None:
        found = next((name for name in sheets if name.casefold() == wanted.casefold()), None)
        if found is None:
            raise InputError(
                f"There is no sheet {shown(wanted)}. Choose from {', '.join(map(shown, sheets))}."
            )
        return found

    def evidence(name: str) -> tuple[bool, ...]:
        has_header = any(ends_by_name(row) for row in sheets[name].head(10))
        return key(name) in EDGE_SHEETS, has_header, key(name) not in NODE_SHEETS, sheets[name].width > 1

    return max(sheets, key=evidence)


def _rows(sheet: Any) -> list[list[Any]]:
    """A cell that is merged down several rows belongs to each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return rows


def _with_formulas_marked(data: bytes) -> bytes:
    def mark(cell: re.Match[bytes]) -> bytes:
        gives_empty_text = b't="str"' in cell[0]
        marked = b'<c %s t="inlineStr"><is><t>%s</t></is></c>' % (cell[1], UNCALCULATED.encode())
        return cell[0] if gives_empty_text else marked

    archive, stream = open_zip(data), io.BytesIO()
    contents = {name: archive.read(name) for name in archive.namelist()}
    if not any(b"<f" in content for name, content in contents.items() if "worksheets/" in name):
        return data
    with zipfile.ZipFile(stream, "w") as copy:
        for name, content in contents.items():
            copy.writestr(name, _BARE_FORMULA.sub(mark, content))
    return stream.getvalue()


def _check_extent(data: bytes) -> None:
    """calamine allocates the whole rectangle around a sheet's cells, however few they are."""
    archive, cells = open_zip(data), 0
    for name in archive.namelist():
        content = archive.read(name)
        if b"sheetData" in content:
            filled_cell = rb"""\sr\s*=\s*["']%s["'][^>]*(?<!/)>"""
            letters = set(re.findall(filled_cell % rb"([A-Za-z]+)[0-9]+", content))
            numbers = re.findall(filled_cell % rb"[A-Za-z]+([0-9]+)", content)
            width = max(map(_column_number, letters), default=0)
            cells += width * max(map(int, numbers), default=0)
    check_limit(cells, "spreadsheet cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))


def _text(cell: Any) -> str:
    """A cell as the sheet shows it: every number is stored as a float, but 7 is not '7.0'."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18 else str(cell)
