"""`paretoscope detect`: a partition as CSV on standard output, and its summary on standard error."""

import argparse
import sys

from paretoscope.choosing.picks import PICKS
from paretoscope.compiling import COMPILING, uncompiled
from paretoscope.errors import InputError
from paretoscope.reading import read
from paretoscope.result import Result
from paretoscope.run import Run
from paretoscope.settings import DEFAULT_OBJECTIVES, PRESETS, SWITCHES, settings_from
from paretoscope.writing.atomic import check_target
from paretoscope.writing.exports import EXPORTS, check_export, export, find_writer
from paretoscope.writing.frames import partition_table
from paretoscope.writing.tables import csv_text
from paretoscope.writing.view import PICK_KEYS, View, check_pick, view_of
from paretoscope_explorer.cli.files import add_reading_arguments, reading_options
from paretoscope_explorer.cli.process import ending_tidily, tell, write_output

_COUNTS = {
    "population": "individuals in a generation",
    "generations": "run exactly this many",
    "nulls": "null networks for Max-Min",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="the network")
    parser.add_argument("--preset", choices=PRESETS, default="best")
    parser.add_argument(
        "--objectives", default=",".join(DEFAULT_OBJECTIVES), metavar="A,B", help="keys or O1-O11"
    )
    parser.add_argument("--pick", default="recommended", help=PICK_KEYS)
    parser.add_argument(
        "--communities", dest="n_communities", type=int, metavar="N", help="recommend just this many"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    add_reading_arguments(parser)
    writing = parser.add_argument_group(
        "writing", "Both may be repeated. Without them, CSV goes to standard output."
    )
    writing.add_argument(
        "--out",
        action="append",
        default=[],
        metavar="PATH",
        help="the partition (.csv .xlsx .graphml .gexf), the report (.html), the saved run (.paretoscope) "
        "or the network's picture (.png .svg .pdf)",
    )
    writing.add_argument(
        "--export", action="append", default=[], nargs=2, metavar=("WHAT", "PATH"), help=", ".join(EXPORTS)
    )
    advanced = parser.add_argument_group("changes to the preset")
    for name, meaning in _COUNTS.items():
        advanced.add_argument(f"--{name}", type=int, metavar="N", help=meaning)
    for name, switch in SWITCHES.items():
        advanced.add_argument(f"--{name.replace('_', '-')}", choices=switch.options, help=switch.name)


def run(arguments: argparse.Namespace) -> None:
    settings = settings_from(vars(arguments))
    check_pick(arguments.pick)
    outputs = _checked_outputs(arguments)
    network = read(arguments.file, **reading_options(arguments))
    tell(network.report)
    for what, path in outputs:
        check_export(network, path, what)
    if uncompiled():
        tell(COMPILING)
    result = _conclude_with_progress(Run(network, settings))
    tell(result.verdict)
    levels = (f"{level.n_communities:,} ({level.stability:.2f})" for level in result.levels)
    tell(f"Levels, as communities (stability): {', '.join(levels)}")
    view = view_of(result, arguments.pick)
    if arguments.pick != "recommended":
        tell(f"{PICKS.get(arguments.pick, arguments.pick)}: {view.selected.n_communities:,} communities.")
    if arguments.pick == "max-min" and result.max_min.worse_than_chance:
        print(
            "That pick is no better than chance: a random network does as well in every objective.",
            file=sys.stderr,
        )
    if outputs:
        with ending_tidily():
            _write_each(view, outputs)
    else:
        write_output(csv_text(partition_table(view, drawn=False)))


def _write_each(view: View, outputs: list[tuple[str | None, str]]) -> None:
    """One that fails costs none of the others."""
    faults = []
    for what, path in outputs:
        try:
            export(view, path, what)
            tell(f"Wrote {path}")
        except (InputError, MemoryError) as error:
            cause = str(error) if isinstance(error, InputError) else "There is not enough memory."
            faults.append(cause if cause.startswith("Cannot write") else f"Cannot write {path}. {cause}")
    if faults:
        raise InputError(" ".join(faults))


def _checked_outputs(arguments: argparse.Namespace) -> list[tuple[str | None, str]]:
    """What to write where. A mistake here must show before the search, not after it."""
    outputs = [*((None, path) for path in arguments.out), *arguments.export]
    inputs = [path for path in (arguments.file, arguments.nodes) if path is not None]
    targets = [check_target(path, inputs) for _, path in outputs]
    for (what, path), target in zip(outputs, targets, strict=True):
        find_writer(path, what)
        if targets.count(target) > 1:
            raise InputError(f"Two outputs would both go to {path}. Give each its own name.")
    return outputs


def _conclude_with_progress(run: Run) -> Result:
    for progress in run.steps():
        last = progress.history[-1]
        line = f"Generation {last.generation}: {len(last.front)} on the front"
        if sys.stderr.isatty():
            tell(f"\r{line:<50}", end="\n" if progress.result else "")
        elif progress.result:
            tell(line)
    assert progress.result is not None
    return progress.result
