"""Which reader a file goes to. Its content decides, and its name only where the content cannot."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from paretoscope.errors import InputError, Reading
from paretoscope.network.limits import check_limit
from paretoscope.reading.files import decode, is_zip, unpack, unpack_with_nodes
from paretoscope.reading.foreign import refuse_foreign
from paretoscope.reading.formats.gml import read_gml
from paretoscope.reading.formats.json_graphs import read_json
from paretoscope.reading.formats.matrix_market import read_matrix_market
from paretoscope.reading.formats.objects import read_object
from paretoscope.reading.formats.pajek import read_pajek
from paretoscope.reading.formats.parquet import is_parquet, read_parquet
from paretoscope.reading.formats.ucinet import read_dl
from paretoscope.reading.formats.xml_graphs import read_markup
from paretoscope.reading.grid import Grid, split_text
from paretoscope.reading.numbers import PLAIN, is_number, shown
from paretoscope.reading.options import WHITESPACE, ParseOptions, Upload
from paretoscope.reading.raw import RawNetwork
from paretoscope.reading.tables import workbook
from paretoscope.reading.tables.delimiters import split_table
from paretoscope.reading.tables.neighbour_lists import METIS_HEADING, read_lgl, read_metis, read_sif
from paretoscope.reading.tables.shapes import read_table

_MARKUP = re.compile(rb"\s*<(\?xml|!--|!doctype|(\w+:)?(graphml|gexf|html|graph)[\s>])", re.I)
_SIGNATURES = {
    "mtx": r"\A\s*%+ ?MatrixMarket",
    "pajek": r"^[ \t]*\*(vertices[ \t]+\d|network\b)",
    "gml": r"(^|\s)graph\s*\[\s*(\w+\s|\]|#|(node|edge)\[)",
    "json": r'\A\s*(\{\s*["}]|\[\s*[\[{\]])',
    "dl": r"\A\s*dl[\s,]+(n[rcm]?[\s=]+\d|format\b)",
}
_SUFFIXES = {".cyjs": "json"} | {f".{key}": key for key in ("sif", "adjlist", "gml", "json", "lgl", "metis")}
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.I)
_READERS = {
    "gml": read_gml,
    "pajek": read_pajek,
    "mtx": read_matrix_market,
    "lgl": read_lgl,
    "metis": read_metis,
    "dl": read_dl,
}


def read_file(file: Upload, options: ParseOptions) -> RawNetwork:
    if options.format is None:
        refuse_foreign(PurePosixPath(file.name).suffix.lower(), b"")  # Some are archives.
    file, *tables = unpack_with_nodes(file)
    path = PurePosixPath(file.name)
    name = (file.name.removeprefix("out.") if file.name.startswith("out.") else path.stem) or "network"
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or password-protected Excel file. Save it as plain xlsx or CSV.")
    # Without marks and zero bytes, the start of a file in any Unicode encoding reads as ASCII.
    start = file.data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if is_zip(file.data):
        raw = _read_workbook(file.data, options)
    elif is_parquet(file.data):
        raw = _read_parquet(file.data, options)
    elif options.format in ("graphml", "gexf") or (options.format is None and _MARKUP.match(start)):
        check_limit(len(file.data), "bytes of text")
        # expat itself knows no encoding of several bytes but Unicode's.
        declared = _DECLARED_ENCODING.match(start)
        encoding = options.encoding or (declared[1].decode() if declared else None)
        raw = read_markup(decode(file.data, encoding)[0].lstrip() if encoding else file.data.lstrip())
    else:
        if options.format is None:
            refuse_foreign(path.suffix.lower(), file.data)
        text, encoding = decode(file.data, options.encoding)
        raw = _read_text(text, options.format or _text_format(text, path.suffix.lower()), options)
        raw = replace(raw, report=replace(raw.report, encoding=encoding.upper()))
    for table in tables:
        try:
            raw = replace(raw, own_nodes=(shown(table.name), read_node_file(table, options.encoding)))
        except InputError as error:
            raw = raw.noting(f"{shown(table.name)} was not used. {error}")
    return replace(raw, name=name.encode(errors="replace").decode(), decimal=options.decimal)


def read_node_file(file: Upload, encoding: str | None) -> Grid | pd.DataFrame:
    """The cells of a node table or label file."""
    data = unpack(file).data
    if is_parquet(data):
        return read_parquet(data)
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
    if suffix == ".mtx" and re.search(r"^\s*(\d+)[ \t]+\1[ \t]+\d+\s*\n", re.sub("%.*", "", start)):
        return "mtx"  # No banner, but a size line.
    return _SUFFIXES.get(suffix) or _lgl(start) or _metis(text, suffix)


def _lgl(start: str) -> str | None:
    """Lines of `# node` among lines of neighbours. With numbers alone, they may be headings."""
    lines = start.split("\n")[:200]
    if not all(re.fullmatch(rf"# \S+|[^\s#,;|]*( {PLAIN})?", line.strip()) for line in lines):
        return None
    if not (start.startswith("# ") and re.search(r"^[^#\s].*\n# ", "\n".join(lines), re.M)):
        return None
    if all(re.fullmatch(r"#.*|\d+ \d+|", line.strip()) for line in lines):
        raise InputError(
            "The lines that begin with # could be nodes or comments.",
            [
                Reading("LGL: each is a node, above its neighbours and their weights", {"format": "lgl"}),
                Reading("They are comments in an edge list", {"format": "edges"}),
            ],
        )
    return "lgl"


def _metis(text: str, suffix: str) -> str | None:
    """Its first line gives counts that the rest bears out. Some edge lists end in .graph too."""
    if not (heading := METIS_HEADING.match(text)):
        return None
    lines = text[heading.end() : heading.end() + 5000].split("\n")[:-1]
    if suffix == ".graph" and len({len(line.split()) for line in lines if line.strip()}) > 1:
        return "metis"
    if abs(text.count("\n", heading.end()) - int(heading[1])) <= 2 or suffix == ".graph":
        with suppress(InputError):
            read_metis(text)
            return "metis"
    return None


def _read_text(text: str, format_key: str | None, options: ParseOptions) -> RawNetwork:
    if format_key in _READERS:
        return _READERS[format_key](text)
    if format_key == "json":
        return read_json(text, options)
    if format_key == "sif":
        # With any tab in the file, names may hold spaces.
        return read_sif(
            split_text(text, options.delimiter or ("\t" if "\t" in text else WHITESPACE), quotes=False)
        )
    return read_table(split_table(text, options.delimiter), replace(options, format=format_key))


def _read_parquet(data: bytes, options: ParseOptions) -> RawNetwork:
    raw = read_object(read_parquet(data), options)
    return replace(raw, ids=[str(node) for node in raw.ids], report=replace(raw.report, format="Parquet"))


def _read_workbook(data: bytes, options: ParseOptions) -> RawNetwork:
    sheets = workbook.read_sheets(data)
    chosen, names = workbook.edge_sheet(sheets, options.sheet), tuple(sheets)
    try:
        raw = replace(read_table(sheets.pop(chosen), options), sheets=names)
    except InputError as error:
        if options.sheet is None:
            others = [name for name in sheets if name != workbook.sheet_named(sheets, workbook.NODE_SHEETS)]
            error.readings += tuple(
                Reading(f"Read the sheet {shown(name)}", {"sheet": name}) for name in others[:8]
            )
        raise
    raw = replace(raw, report=replace(raw.report, format=f"{raw.report.format} in the sheet {shown(chosen)}"))
    if node_sheet := workbook.sheet_named(sheets, workbook.NODE_SHEETS):
        raw = replace(raw, own_nodes=(f"The sheet {shown(node_sheet)}", sheets.pop(node_sheet)))
    return raw.noting(f"Sheets not used: {', '.join(map(shown, sheets))}.") if sheets else raw
