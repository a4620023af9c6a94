"""What a caller can say about a source."""

from dataclasses import dataclass, field

from paretoscope.errors import InputError, Reading

FORMATS = {
    "edges": "edge list",
    "adjlist": "adjacency list",
    "matrix": "adjacency matrix",
    "two-mode": "two-mode matrix",
    "two-mode-edges": "two-mode edge list",
    "gml": "GML",
    "graphml": "GraphML",
    "gexf": "GEXF",
    "pajek": "Pajek",
    "mtx": "Matrix Market",
    "sif": "SIF",
    "json": "JSON",
    "lgl": "LGL",
    "metis": "METIS",
    "dl": "UCINET DL",
}
SKIP_BAD_ROWS = Reading("Skip such rows, and count them", {"skip_bad_rows": True})
WHITESPACE = " "
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": WHITESPACE}


@dataclass(frozen=True)
class Upload:
    """A file's content with its name. The name only hints at the format: it is never opened."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class ParseOptions:
    """How to take a file apart. Whatever is None is worked out from the file."""

    format: str | None = None
    columns: tuple[str | int, str | int] | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise InputError(f"Unknown format {self.format!r}. Choose from {', '.join(FORMATS)}.")
        if self.columns is not None and (isinstance(self.columns, str) or len(self.columns) != 2):
            raise InputError("Give two columns, one for each end of an edge.")
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark is '.' or ','.")
        if self.delimiter is not None:
            delimiter = {**DELIMITERS, r"\t": "\t"}.get(self.delimiter, self.delimiter)
            if len(delimiter) != 1 or delimiter in '"\r\n':
                raise InputError(f"The delimiter is one character, or one of {', '.join(DELIMITERS)}.")
            object.__setattr__(self, "delimiter", delimiter)
