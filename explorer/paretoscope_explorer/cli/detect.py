"""`paretoscope detect`: a partition as CSV on standard output, and its summary on standard error."""

import argparse
import sys
from collections.abc import Iterator

import pandas as pd

from paretoscope.detection import run as run_detection
from paretoscope.jit import needs_compiling
from paretoscope.network import Network
from paretoscope.picks import PICKS
from paretoscope.reading import read
from paretoscope.search import search
from paretoscope.settings import DEFAULT_OBJECTIVES, PRESETS, SWITCHES, Settings, make_settings
from paretoscope.solution import Snapshot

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
    parser.add_argument("--pick", choices=PICKS, default="recommended")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    advanced = parser.add_argument_group("changes to the preset")
    for name, meaning in _COUNTS.items():
        advanced.add_argument(f"--{name}", type=int, metavar="N", help=meaning)
    for name, switch in SWITCHES.items():
        advanced.add_argument(f"--{name.replace('_', '-')}", choices=switch.options, help=switch.name)


def run(arguments: argparse.Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("objectives", "seed", *_COUNTS, *SWITCHES)}
    settings = make_settings(arguments.preset, **options)
    network = read(arguments.file)
    if needs_compiling():
        print("Compiling, which takes a moment. Later runs use the cache.", file=sys.stderr)
    result = run_detection(network, settings, _search_with_progress(network, settings))
    print(result.verdict, file=sys.stderr)
    partition = result.picks[arguments.pick].partition
    pd.DataFrame(partition.items(), columns=["node", "community"]).to_csv(sys.stdout, index=False)


def _search_with_progress(network: Network, settings: Settings) -> Iterator[Snapshot]:
    for snapshot in search(network, settings):
        line = f"Generation {snapshot.generation}: {len(snapshot.front)} on the front"
        if sys.stderr.isatty():
            print(f"\r{line:<50}", end="\n" if snapshot.finished else "", file=sys.stderr)
        elif snapshot.finished:
            print(line, file=sys.stderr)
        yield snapshot
