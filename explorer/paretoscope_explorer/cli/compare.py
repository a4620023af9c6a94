"""`paretoscope compare`: the ranking of the algorithms in a table of runs."""

import argparse
from collections.abc import Iterator

from paretoscope.comparison import compare
from paretoscope.comparison.columns import KEYS
from paretoscope.comparison.ranking import Comparison
from paretoscope.errors import InputError, Options
from paretoscope.text import percent
from paretoscope.writing.atomic import check_target, write_atomically
from paretoscope.writing.command import as_flags
from paretoscope.writing.tables import csv_bytes
from paretoscope_explorer.cli.process import printable, tell, write_output

_WIDEST_MATRIX = 12
_OPTIONAL = ("problem", "run", "step")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", help="CSV or xlsx with the columns algorithm, problem, run, value and maybe step"
    )
    direction = parser.add_mutually_exclusive_group()
    direction.add_argument(
        "--higher-is-better",
        action="store_true",
        default=None,
        help="the default, unless the measure is named as a cost, such as error or seconds",
    )
    direction.add_argument("--lower-is-better", dest="higher_is_better", action="store_false", default=None)
    columns = parser.add_argument_group(
        "columns", "By heading, or by number from 1. Whatever is not given is worked out from the headings."
    )
    for role in KEYS:
        columns.add_argument(
            f"--{role}", action="append", metavar="COLUMN", help="repeat it to combine columns"
        )
    columns.add_argument("--value", metavar="COLUMN", help="the column to compare")
    columns.add_argument("--step", metavar="COLUMN", help="the effort spent so far")
    for role in _OPTIONAL:
        columns.add_argument(f"--no-{role}", action="store_true", help=f"no column is the {role}")
    columns.add_argument("--ignore", action="append", metavar="COLUMN", help="pool the rows that it splits")
    columns.add_argument(
        "--where",
        action="append",
        default=[],
        nargs=2,
        metavar=("COLUMN", "CELL"),
        help="use only these rows",
    )
    parser.add_argument("--skip-bad-rows", action="store_true", help="leave them out, and count them")
    parser.add_argument("--sheet", metavar="NAME", help="the workbook's sheet with the runs")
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
    options = {name: getattr(arguments, name) for name in compare.__kwdefaults__ or ()}
    options |= {role: False for role in _OPTIONAL if getattr(arguments, f"no_{role}")}
    options["where"] = dict(arguments.where)
    try:
        comparison = compare(arguments.file, arguments.higher_is_better, **options)
    except InputError as error:
        readings = (each._replace(meaning=printable(each.meaning)) for each in error.readings)
        worded = InputError(printable(error.problem), readings).worded(lambda given: printable(_flags(given)))
        raise InputError(worded) from None
    tell(printable(comparison.columns))
    text = report(comparison, arguments.actor)
    try:
        if arguments.out:
            write_atomically(arguments.out, csv_bytes(comparison.all_duels()), [arguments.file])
    finally:
        write_output(text)


def _flags(options: Options) -> str:
    single: list[Options] = []
    for name, given in options.items():
        if name == "higher_is_better":
            single.append({name if given else "lower_is_better": True})
        else:
            several = given.items() if name == "where" else given if isinstance(given, list) else [given]
            single += [{name: each} for each in several]
    return " ".join(map(as_flags, single))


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
