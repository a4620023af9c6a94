"""`paretoscope compare`: the ranking of the algorithms in a table of runs."""

import argparse
from collections.abc import Iterator

from paretoscope.comparison import compare
from paretoscope.comparison.ranking import Comparison
from paretoscope.text import percent
from paretoscope.writing.atomic import check_target, write_atomically
from paretoscope.writing.tables import csv_bytes
from paretoscope_explorer.cli.process import printable, write_output

_WIDEST_MATRIX = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", help="CSV or xlsx with the columns algorithm, problem, run, value and maybe step"
    )
    direction = parser.add_mutually_exclusive_group()
    direction.add_argument(
        "--higher-is-better",
        action="store_true",
        default=None,
        help="the default, unless the value column is named as a cost, such as error or seconds",
    )
    direction.add_argument("--lower-is-better", dest="higher_is_better", action="store_false", default=None)
    parser.add_argument("--value", metavar="COLUMN", help="the column to compare, if it is not named value")
    parser.add_argument("--step", metavar="COLUMN", help="the effort spent so far, if it is not named step")
    parser.add_argument(
        "--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',', if it could be either"
    )
    parser.add_argument("--actor", metavar="NAME", help="also describe each duel of this algorithm")
    parser.add_argument(
        "--out", metavar="CSV", help="write a row for each pair of algorithms and each problem"
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        check_target(arguments.out, [arguments.file])
    options = {name: getattr(arguments, name) for name in ("higher_is_better", "value", "step", "decimal")}
    comparison = compare(arguments.file, **options)
    text = report(comparison, arguments.actor)
    try:
        if arguments.out:
            write_atomically(arguments.out, csv_bytes(comparison.all_duels()), [arguments.file])
    finally:
        write_output(text)


def report(comparison: Comparison, actor: str | None = None) -> str:
    """The rankings by quality and by convergence, as text for a terminal."""
    lines = [line for aspect in comparison.aspects for line in _section(aspect, actor)] + comparison.notes
    return "\n".join(map(printable, lines)).rstrip() + "\n"


def _section(comparison: Comparison, actor: str | None) -> Iterator[str]:
    names = [printable(name) for name in comparison.ranking]
    yield f"{comparison.aspect.capitalize()}: {comparison.label}"
    yield ""
    table = comparison.table.set_axis(names)
    yield from table.to_string(formatters={"score": "{:.3f}".format}).splitlines()
    if 2 < len(names) <= _WIDEST_MATRIX:
        numbers = [f"({number})" for number in range(1, len(names) + 1)]
        rows = [f"{number} {name}" for number, name in zip(numbers, names, strict=True)]
        matrix = comparison.matrix.set_axis(rows).set_axis(numbers, axis=1)
        yield ""
        yield "The row's share of the quantiles against the column:"
        yield from matrix.to_string(float_format=percent, na_rep="", col_space=5).splitlines()
    yield ""
    yield comparison.explanation
    yield comparison.agreement_sentence
    for duel in [] if actor is None else comparison.one_to_many(actor):
        yield f"  {duel.problem}: {duel}"
    yield ""
