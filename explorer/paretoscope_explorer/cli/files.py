"""The options of `read`, for every command that takes a network file."""

import argparse
from typing import Any

from paretoscope.reading import read
from paretoscope.reading.options import DELIMITERS, FORMATS

_COLUMNS = {
    "weight": ("the column or attribute with the weights", "ignore weights"),
    "label": ("the attribute to show in place of the ids", "show the ids"),
    "groups": ("the attribute with the known groups", "use no known groups"),
}
_SWITCHES = {
    "header": "the first row names the columns",
    "count-repeats": "the rows for one pair add up",
    "directed": "exports call the edges directed",
}


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "Whatever is not given is worked out from the file.")
    group.add_argument("--nodes", metavar="FILE", help="a table of node attributes, or a label file")
    group.add_argument(
        "--columns", nargs=2, metavar=("A", "B"), help="an edge's ends, by name or number from 1"
    )
    group.add_argument("--node-key", metavar="COLUMN", help="the node table's column that names the nodes")
    for name, (given, without) in _COLUMNS.items():
        either = group.add_mutually_exclusive_group()
        either.add_argument(f"--{name}", metavar="COLUMN", help=given)
        either.add_argument(f"--no-{name}", dest=name, action="store_const", const=False, help=without)
    for name, meaning in _SWITCHES.items():
        group.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=meaning)
    group.add_argument("--skip-bad-rows", action="store_true", help="skip and count rows that cannot be read")
    group.add_argument("--drop-negative", action="store_true", help="drop edges of negative weight")
    group.add_argument("--largest-component", action="store_true", help="keep only the largest component")
    group.add_argument("--format", choices=FORMATS, metavar="NAME", help=", ".join(FORMATS))
    group.add_argument("--delimiter", metavar="MARK", help=f"one character, or {', '.join(DELIMITERS)}")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1251 or shift_jis")
    group.add_argument("--sheet", metavar="NAME", help="the workbook's sheet with the edges")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `read`."""
    return {name: getattr(arguments, name) for name in read.__kwdefaults__ or ()}
