"""UCINET's DL. igraph's reader takes no valued matrix and no two modes."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.arrays import Integers
from paretoscope.errors import InputError
from paretoscope.network.import_report import ImportReport
from paretoscope.network.limits import check_limit
from paretoscope.reading.grid import Cells, Grid, split_text, text_cells
from paretoscope.reading.numbers import parse_numbers, shown
from paretoscope.reading.options import FORMATS
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.tables.matrix import matrix_entries, matrix_network, two_modes

_SECTION = re.compile(r"(?i)\b(?:(row|col|matrix|level)\w*\s+)?(labels|data)\s*:")
_FORMS = {"fm": "fullmatrix", "el1": "edgelist1", "el2": "edgelist2", "nl1": "nodelist1", "nl2": "nodelist2"}


def read_dl(text: str) -> RawNetwork:
    data = re.search(r"(?i)\bdata\s*:", text)
    if data is None:
        raise InputError("No usable edges: the DL file has no 'data:'.")
    heading, *parts = _SECTION.split(text[: data.start()])
    settings = text[: data.start()].lower()
    sizes = {name: int(size) for name, size in re.findall(r"\b(n[rcm]?)[\s=,]+(\d{1,18})", heading.lower())}
    form = next(iter(re.findall(r"\bformat[\s=]+(\w+)", settings)), "fm")
    form = _FORMS.get(form, form)
    if form not in _FORMS.values() or sizes.get("nm", 1) != 1 or re.search(r"diagonal[\s=]+absent", settings):
        raise InputError(
            f"Of DL files, only one whole {', '.join(_FORMS.values())} is read. Save it as that."
        )
    two_mode = "nr" in sizes and "nc" in sizes
    if not two_mode and "n" not in sizes:
        raise InputError("A DL file gives its number of nodes as n, or as nr and nc.")
    n_rows, n_columns = (sizes["nr"], sizes["nc"]) if two_mode else (sizes["n"], sizes["n"])
    check_limit(n_rows + two_mode * n_columns, "nodes")
    labels = {
        (side or "").lower(): _split(re.split(r"(?i)\bformat\s*=|\blabels\s+embedded", words)[0]).tails(0)[2]
        for side, words in zip(parts[::3], parts[2::3], strict=True)
    }
    sides = [labels.get(side, labels.get("", text_cells([]))) for side in ("row", "col")]
    embedded = "embedded" in settings
    body = _split(text[data.end() :], text.count("\n", 0, data.end()) + 1)
    if form == "fullmatrix":
        if embedded and len(body):
            sides, body = [body[1:].column(0), body[:1].tails(0)[2]], body[1:]
            body = body.without_first(np.ones(len(body), bool))
        if body.widths.sum() != n_rows * n_columns:
            raise InputError(f"The DL matrix must have {n_rows:,} by {n_columns:,} cells.")
        rows, places, values = matrix_entries(body, 0)
        ends = np.divmod((np.cumsum(body.widths) - body.widths)[rows] + places, max(n_columns, 1))
    else:
        if form.startswith("nodelist"):
            rows, _, neighbours = body.tails(1)
            cells, values = [body.column(0).take(rows), neighbours], np.ones(len(rows))
            named = [body.column(0), neighbours]
        else:
            named = [body.column(0), body[body.widths > 1].column(1)]
            body = body[body.widths > 1]
            cells, values = [body.column(0), body.column(1)], parse_numbers(body.column(2), body.place)
        if embedded:
            mentioned = [[sides[at], named[at]] if two_mode else [sides[0], *named] for at in (0, 1)]
            sides = [pc.unique(pa.concat_arrays(each)) for each in mentioned]
        found = [sides[at] if embedded else _numbers(size) for at, size in enumerate((n_rows, n_columns))]
        ends = _positions(cells[0], found[0]), _positions(cells[1], found[1])
    row_ids, column_ids = _ids(sides[0], n_rows, embedded), _ids(sides[1], n_columns, embedded)
    if form == "fullmatrix" and (len(row_ids), len(column_ids)) != (n_rows, n_columns):
        raise InputError(f"The DL matrix must have {n_rows:,} by {n_columns:,} labels.")
    if not two_mode:
        row_ids = row_ids if len(sides[0]) else column_ids
    raw = matrix_network(row_ids, *ends, np.nan_to_num(values, nan=1), ImportReport(FORMATS["dl"]))
    raw = two_modes(raw, row_ids, column_ids) if two_mode else replace(raw, ids=row_ids)
    # Like an edge list, such a file names its nodes only as they come.
    return replace(raw, n_listed=0) if embedded and form != "fullmatrix" else raw


def _split(text: str, first_line: int = 1) -> Grid:
    """Commas separate as spaces do, except within quotes."""
    return split_text(re.sub(r'("[^"\n]*")|,', r"\1 ", text) if "," in text else text, first_line=first_line)


def _numbers(count: int) -> Cells:
    return pc.cast(np.arange(1, count + 1), "large_string")


def _ids(labels: Cells, count: int, embedded: bool) -> list:
    ids = (labels if len(labels) else _numbers(count)).to_pylist()
    if len(set(ids)) != len(ids) or len(ids) > count or (len(ids) < count and not embedded):
        raise InputError(f"The DL file promises {count:,} nodes and has {len(set(ids)):,} distinct labels.")
    return ids


def _positions(cells: Cells, nodes: Cells) -> Integers:
    found = pc.index_in(cells, nodes)
    if found.null_count:
        raise InputError(f"In the DL file, {shown(cells.filter(found.is_null())[0])} is none of the nodes.")
    return found.to_numpy()
