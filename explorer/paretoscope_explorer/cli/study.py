"""`paretoscope study`: runs in a folder, their ranking on standard output, and progress on standard error."""

import argparse
from itertools import count
from pathlib import Path

from paretoscope.errors import InputError
from paretoscope.reading import read
from paretoscope.studies.contestants import CONTESTANTS, DEFAULT_CONTESTANTS
from paretoscope.studies.problems import MIXINGS, Problem, lfr_sweep, make_problem
from paretoscope.studies.results import EFFORTS, MEASURES, Results, check_measure
from paretoscope.studies.study import JOURNAL, Study
from paretoscope.writing.atomic import check_target, write_atomically
from paretoscope.writing.tables import csv_bytes
from paretoscope_explorer.cli.compare import report
from paretoscope_explorer.cli.files import add_reading_arguments, reading_options
from paretoscope_explorer.cli.process import ending_tidily, printable, tell, write_output

_TABLES = ("runs", "traces", "failures")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="networks")
    parser.add_argument(
        "--contestants",
        default=",".join(DEFAULT_CONTESTANTS),
        metavar="A,B",
        help=f"from {', '.join(CONTESTANTS)}; options follow colons, as in nsga-net:paper:O10+O11 or "
        "gacd:O9:generations=50 (default: %(default)s)",
    )
    parser.add_argument(
        "--seeds", type=int, default=10, metavar="N", help="runs of each (default: %(default)s)"
    )
    parser.add_argument(
        "--out",
        default="paretoscope-study",
        metavar="FOLDER",
        help="keeps finished runs, so that the same command resumes (default: %(default)s)",
    )
    parser.add_argument("--measure", choices=MEASURES, help="default: ami with known groups, else modularity")
    parser.add_argument(
        "--effort", choices=EFFORTS, default="seconds", help="what convergence is measured in"
    )
    sweep = parser.add_argument_group("LFR sweep")
    sweep.add_argument(
        "--lfr",
        nargs="?",
        type=mixings,
        const=MIXINGS,
        metavar="MIXINGS",
        help="as 0.1,0.3 (default: 0.1 to 0.7)",
    )
    sweep.add_argument("--lfr-nodes", type=int, default=1000, metavar="N", help="default: %(default)s")
    sweep.add_argument("--lfr-networks", type=int, default=1, metavar="N", help="at each mixing (default: 1)")
    work = parser.add_argument_group("where and how long")
    place = work.add_mutually_exclusive_group()
    place.add_argument(
        "--workers", type=int, metavar="N", help="local processes (default: one for each core)"
    )
    place.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    work.add_argument(
        "--allow-slow", action="store_true", help="also start a contestant that would take hours"
    )
    add_reading_arguments(parser)


def mixings(text: str) -> list[float]:
    return [float(word) for word in text.split(",")]


def run(arguments: argparse.Namespace) -> None:
    folder = Path(arguments.out).expanduser()
    if not (folder / JOURNAL).exists() and any((folder / f"{table}.csv").exists() for table in _TABLES):
        raise InputError(f"{folder} holds tables that are not a study's. Choose another folder with --out.")
    study = Study(_problems(arguments), arguments.contestants.split(","), arguments.seeds, folder=folder)
    check_measure(arguments.measure, study.problems)
    if (warnings := study.warnings()) and not arguments.allow_slow:
        raise InputError(f"{' '.join(warnings)} Leave it out, or add --allow-slow.")
    _tell(*(f"{each.name}: {each.budget}." for each in study.contestants), *warnings)
    scored = [each for each in study.problems if each.groups and each.mixing is None]
    _tell(*(f"{each.name}: known groups in {each.groups!r}." for each in scored))
    inputs = [*arguments.files, *filter(None, [arguments.nodes])]
    for table in _TABLES if folder.is_dir() else ():
        check_target(folder / f"{table}.csv", inputs)
    with ending_tidily():
        try:
            study.run(arguments.workers, arguments.scheduler, allow_slow=True)
        except KeyboardInterrupt:
            _tell("Stopped. The same command resumes.")
            raise
        finally:
            _save(results := study.results, folder)
    if results.comparable:
        write_output(report(results.compare(arguments.measure, arguments.effort)))
    if results.failed:
        raise SystemExit(1)


def _problems(arguments: argparse.Namespace) -> list[Problem]:
    if not arguments.files and arguments.lfr is None:
        raise InputError("Give network files, or --lfr for a sweep of benchmark networks.")
    if arguments.nodes and len(arguments.files) != 1:
        raise InputError(
            "--nodes goes with one network file. For several, keep the groups in the networks' files."
        )
    problems = []
    for file in arguments.files:
        try:
            network = read(file, **reading_options(arguments))
        except InputError as error:
            raise InputError(f"{file}: {error.problem}", error.readings) from None
        problems.append(make_problem(network))
    if arguments.lfr is not None:
        problems += lfr_sweep(arguments.lfr, arguments.lfr_nodes, arguments.lfr_networks)
    return problems


def _save(results: Results, folder: Path) -> None:
    if results.ended:
        _set_aside_other_runs(results, folder)
        for table in _TABLES:
            write_atomically(folder / f"{table}.csv", csv_bytes(getattr(results, table)))
        _tell(f"{results}. The tables are in {folder}.")


def _set_aside_other_runs(results: Results, folder: Path) -> None:
    """A folder's tables describe one study. Those of an earlier one are replaced only if nothing is lost."""
    runs = folder / "runs.csv"
    if not runs.exists() or _rows(runs.read_bytes()) <= _rows(csv_bytes(results.runs)):
        return
    aside = next(path for number in count(1) if not (path := folder / f"earlier-{number}").exists())
    aside.mkdir()
    for name in (f"{table}.csv" for table in _TABLES):
        if (folder / name).exists():
            (folder / name).rename(aside / name)
    _tell(f"The earlier tables hold runs that this study does not, and are now in {aside}.")


def _rows(table: bytes) -> set[bytes]:
    return set(table.splitlines()[1:])


def _tell(*lines: str) -> None:
    tell(*map(printable, lines))
