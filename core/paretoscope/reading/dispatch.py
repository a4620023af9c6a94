"""Which reader a file goes to. Its content decides, and its name only where the content cannot."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from paretoscope.errors import InputError
from paretoscope.reading.files import decode, is_zip, unpack
from paretoscope.reading.formats.gml import read_gml
from paretoscope.reading.formats.json_graphs import read_json
from paretoscope.reading.formats.matrix_market import read_matrix_market
from paretoscope.reading.formats.pajek import read_pajek
from paretoscope.reading.formats.xml_graphs import read_markup
from paretoscope.reading.grid import Grid, split_text
from paretoscope.reading.numbers import is_number, shown
from paretoscope.reading.options import WHITESPACE, ParseOptions, Upload
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.spellings import reconcile
from paretoscope.reading.tables import workbook
from paretoscope.reading.tables.delimiters import split_table
from paretoscope.reading.tables.edge_list import read_edge_list, read_neighbour_lists
from paretoscope.reading.tables.matrix import read_matrix
from paretoscope.reading.tables.node_table import join_grid
from paretoscope.reading.tables.preamble import without_comments

_MARKUP = re.compile(rb"\s*<(\?xml|!--|!doctype|(\w+:)?(graphml|gexf|html|graph)[\s>])", re.I)
_SIGNATURES = {
    "mtx": r"\A\s*%+ ?MatrixMarket",
    "pajek": r"^[ \t]*\*(vertices[ \t]+\d|network\b)",
    "gml": r"(^|\s)graph\s*\[\s*(\w+\s|\]|#|(node|edge)\[)",
    "json": r'\A\s*(\{\s*["}]|\[\s*[\[{\]])',
}
_SUFFIXES = {".sif": "sif", ".adjlist": "adjlist", ".gml": "gml", ".json": "json", ".cyjs": "json"}
_NOT_READ = {
    "Graphviz DOT": r"^\s*(strict\s+)?(di)?graph(\s+\S+)?\s*\{",
    "GDF": r"\A\s*nodedef>",
    "UCINET DL": r"\A\s*dl[\s,]+(n|nr|format)\b",
    "Tulip": r"\A\s*\(tlp\s",
    "Netdraw VNA": r"\A\s*\*(node|tie) data",
    "LEDA": r"^LEDA\.GRAPH",
    "DIMACS": r"^p (edge|sp|col|max) \d+ \d+",
    "PDF": r"\A%PDF-",
    "rich text": r"\A\{\\rtf",
    "Git LFS pointer": r"\Aversion \S+git-lfs",
}


def read_file(file: Upload, options: ParseOptions) -> RawNetwork:
    file = unpack(file)
    path = PurePosixPath(file.name)
    name = (file.name.removeprefix("out.") if file.name.startswith("out.") else path.stem) or "network"
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or password-protected Excel file. Save it as plain xlsx or CSV.")
    # Without marks and zero bytes, the start of a file in any Unicode encoding reads as ASCII.
    start = file.data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if is_zip(file.data):
        raw = _read_workbook(file.data, options)
    elif options.format in ("graphml", "gexf") or (options.format is None and _MARKUP.match(start)):
        raw = read_markup(decode(file.data, options.encoding)[0] if options.encoding else file.data.lstrip())
    else:
        text, encoding = decode(file.data, options.encoding)
        raw = _read_text(text, options.format or _text_format(text, path.suffix.lower()), options)
        raw = replace(raw, report=replace(raw.report, encoding=encoding.upper()))
    return replace(raw, name=name.encode(errors="replace").decode(), decimal=options.decimal)


def read_node_grid(file: Upload, encoding: str | None) -> Grid:
    """The cells of a node table or label file."""
    data = unpack(file).data
    if is_zip(data):
        sheets = workbook.read_sheets(data)
        return sheets[workbook.sheet_named(sheets, workbook.NODE_SHEETS) or next(iter(sheets))]
    # The first line of a Pajek partition would make a second column.
    text = re.sub(r"(?i)\A\s*\*vertices.*", "", decode(data, encoding)[0])
    grid = split_table(text, None)
    first_cells = [row[0] for row in grid[~grid.marked].head(200)]
    if (
        grid.delimiter == WHITESPACE
        and len(set(first_cells)) <= 0.5 * len(first_cells)
        and not any(map(is_number, first_cells))
    ):
        return split_text(text, "\t")  # Words that repeat are no ids: each line is one label.
    return grid


def _text_format(text: str, suffix: str) -> str | None:
    """None stands for a table, of edges or a matrix."""
    start = text[:20_000].strip()
    if not start and not text.strip():
        raise InputError("No usable edges: the file is empty.")
    for format_key, signature in _SIGNATURES.items():
        if re.search(signature, start, re.I | re.M):
            return format_key
    for name, signature in _NOT_READ.items():
        if re.search(signature, start[:2000], re.I | re.M):
            raise InputError(
                f"This is a {name} file, which is not read. Save the network as GraphML, GML or CSV."
            )
    if suffix == ".mtx" and re.search(r"^\s*(\d+)[ \t]+\1[ \t]+\d+\s*\n", re.sub("%.*", "", start)):
        return "mtx"  # No banner, but a size line.
    return _SUFFIXES.get(suffix)


def _read_text(text: str, format_key: str | None, options: ParseOptions) -> RawNetwork:
    match format_key:
        case "gml":
            return read_gml(text)
        case "pajek":
            return read_pajek(text)
        case "mtx":
            return read_matrix_market(text)
        case "json":
            return read_json(text, options)
        case "sif":
            # With any tab in the file, names may hold spaces.
            grid = split_text(text, options.delimiter or ("\t" if "\t" in text else WHITESPACE), quotes=False)
            return read_neighbour_lists(without_comments(grid)[0], "sif")
        case "adjlist":
            grid = split_table(text, options.delimiter)
            return read_neighbour_lists(without_comments(grid)[0], "adjlist")
    return _read_grid(split_table(text, options.delimiter), options)


def _read_grid(grid: Grid, options: ParseOptions) -> RawNetwork:
    if not len(grid):
        raise InputError("No usable edges: the file has no rows of data.")
    may_be_matrix = options.format == "matrix" or (options.format is None and options.columns is None)
    return (read_matrix(grid, options) if may_be_matrix else None) or reconcile(read_edge_list(grid, options))


def _read_workbook(data: bytes, options: ParseOptions) -> RawNetwork:
    sheets = workbook.read_sheets(data)
    chosen, names = workbook.edge_sheet(sheets, options.sheet), tuple(sheets)
    raw = replace(_read_grid(sheets.pop(chosen), options), sheets=names)
    raw = replace(raw, report=replace(raw.report, format=f"{raw.report.format} in the sheet {shown(chosen)}"))
    if node_sheet := workbook.sheet_named(sheets, workbook.NODE_SHEETS):
        try:
            raw = join_grid(raw, sheets.pop(node_sheet))
        except InputError as error:
            raw = raw.noting(f"The sheet {shown(node_sheet)} was not used. {error}")
    return raw.noting(f"Sheets not used: {', '.join(map(shown, sheets))}.") if sheets else raw
