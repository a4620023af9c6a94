"""Time and peak memory just below the limits, each in a process of its own. It needs 16 GB.

python -m tests.benchmarks.limits [edges] [ids] [cells] [population]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import paretoscope as ps
from paretoscope.examples.lfr import lfr
from tests.benchmarks.speed import in_new_process, peak_mb


def edges(rng):
    """Groups of 100 among 4.9 million nodes, and a fifth of the edges at random."""
    count, n_nodes = 24_900_000, 4_900_000
    sources, anywhere = rng.integers(n_nodes, size=(2, count))
    targets = np.where(rng.random(count) < 0.2, anywhere, sources // 100 * 100 + anywhere % 100)
    return {"source": sources, "target": targets, "weight": rng.integers(1, 10, count)}


def ids(rng):
    names = (pd.Series(rng.integers(10**15, size=2_475_000)).astype(str).str.zfill(98) for _ in range(2))
    return {end: "n" + each for end, each in zip(("source", "target"), names, strict=True)}


def cells(rng):
    count = 3_900_000
    ends = {end: rng.integers(count // 10, size=count) for end in ("source", "target")}
    return ends | {f"column {number}": rng.integers(1000, size=count) for number in range(18)}


def population(rng):
    network = lfr(300_000, 0.3)
    return {"source": network.sources, "target": network.targets}


TABLES = {table.__name__: table for table in (edges, ids, cells, population)}
SEARCHES = {"edges": {}, "population": {"preset": "paper", "generations": 4}}


def write(name, path):
    table = pa.table(TABLES[name](np.random.default_rng(0)))
    csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))


def measure(name, path):
    def report(step, start):
        print(f"  {step}: {time.perf_counter() - start:.0f} s, {peak_mb() / 1024:.1f} GB", flush=True)

    start = time.perf_counter()
    network = ps.read(path)
    report(f"Read {network.n_nodes:,} nodes and {network.n_edges:,} edges", start)
    if name in SEARCHES:
        start = time.perf_counter()
        report(ps.detect(network, **SEARCHES[name]).verdict, start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
    for name in parser.parse_args().tables:
        with tempfile.TemporaryDirectory() as folder:
            in_new_process(write, name, path := Path(folder, "network.csv"))
            print(f"{name}: {path.stat().st_size / 1e6:.0f} MB", flush=True)
            in_new_process(measure, name, path)


if __name__ == "__main__":
    main()
