"""The options of `read`, for every command that takes a network file."""

import argparse
from typing import Any

from paretoscope.reading import read
from paretoscope.reading.options import DELIMITERS, FORMATS


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "Whatever is not given is worked out from the file.")
    group.add_argument("--nodes", metavar="FILE", help="a table of node attributes, or a label file")
    group.add_argument(
        "--columns", nargs=2, metavar=("A", "B"), help="an edge's ends, by name or number from 1"
    )
    weights = group.add_mutually_exclusive_group()
    weights.add_argument("--weight", metavar="COLUMN", help="the column or attribute with the weights")
    weights.add_argument(
        "--no-weight", dest="weight", action="store_const", const=False, help="ignore weights"
    )
    group.add_argument("--drop-negative", action="store_true", help="drop edges of negative weight")
    group.add_argument("--largest-component", action="store_true", help="keep only the largest component")
    group.add_argument("--format", choices=FORMATS)
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="the first row names the columns"
    )
    group.add_argument("--delimiter", metavar="MARK", help=f"one character, or {', '.join(DELIMITERS)}")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1251 or shift_jis")
    group.add_argument("--sheet", metavar="NAME", help="the workbook's sheet with the edges")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `read`."""
    return {name: getattr(arguments, name) for name in read.__kwdefaults__ or ()}
