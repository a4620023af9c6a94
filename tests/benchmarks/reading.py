"""How fast networks are read, against networkx, and whether each format grows linearly.

python -m tests.benchmarks.reading [DATA_FOLDER] [--edges 1000000] [--large]

DATA_FOLDER holds `formats/expected.tsv` and the files that it lists. `--large` adds ten million edges.
Each figure is the least CPU time of `--repeats` reads in a fresh process, after imports.
"""

import argparse
import csv
import gzip
import json
import multiprocessing
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import paretoscope as ps
from paretoscope.writing.tables import xlsx_bytes


def random_edges(n_edges):
    """Mean degree 20."""
    return np.random.default_rng(0).integers(1, n_edges // 10 + 1, (n_edges, 2))


def lines(pattern, rows):
    return "".join(pattern.format(*row) for row in rows.tolist())


def nodes(edges):
    return np.arange(1, edges.max() + 1)[:, None]


def matrix(edges):
    """As many cells as there are edges, times ten."""
    side = int((10 * len(edges)) ** 0.5)
    return pd.DataFrame((np.random.default_rng(0).random((side, side)) < 0.1).astype(int)).to_csv()


def markup(root, edges):
    body = lines('<node id="{}"/>\n', nodes(edges)) + lines('<edge source="{}" target="{}"/>\n', edges)
    return f"<{root}><graph>{body}</graph></{root}>"


def node_link(edges):
    links = [{"source": source, "target": target} for source, target in edges.tolist()]
    return json.dumps({"nodes": [{"id": node} for (node,) in nodes(edges).tolist()], "links": links})


FORMATS = {
    "plain.txt": lambda edges: lines("{} {}\n", edges),
    "weighted.csv": lambda edges: "source,target,weight\n" + lines("n{0},n{1},0.{0}\n", edges),
    "quoted.csv": lambda edges: "source,target\n" + lines('"Lee, {}","Lee, {}"\n', edges),
    "plain.txt.gz": lambda edges: gzip.compress(lines("{} {}\n", edges).encode(), 1),
    "matrix.csv": matrix,
    "book.xlsx": lambda edges: xlsx_bytes({"Edges": pd.DataFrame(edges, columns=["source", "target"])}),
    "graph.gml": lambda edges: (
        "graph [\n"
        + lines("node [ id {} ]\n", nodes(edges))
        + lines("edge [ source {} target {} ]\n", edges)
        + "]"
    ),
    "graph.graphml": lambda edges: markup("graphml", edges),
    "graph.gexf": lambda edges: markup("gexf", edges),
    "graph.net": lambda edges: (
        f"*Vertices {edges.max()}\n"
        + lines('{0} "n{0}"\n', nodes(edges))
        + "*Edges\n"
        + lines("{} {}\n", edges)
    ),
    "graph.mtx": lambda edges: (
        f"%%MatrixMarket matrix coordinate pattern general\n{edges.max()} {edges.max()} {len(edges)}\n"
        + lines("{} {}\n", edges)
    ),
    "graph.sif": lambda edges: lines("{}\tpp\t{}\n", edges),
    "graph.json": node_link,
}


def timed(reader, paths, repeats):
    def once(path):
        start = time.process_time()
        reader(path)
        return time.process_time() - start

    ps.read(ps.Upload("warm.csv", b"a,b"))
    times = [min(once(path) for _ in range(repeats)) for path in paths]
    # Unlike getrusage, this peak does not include the parent's.
    status = Path("/proc/self/status")
    peak = int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1000 if status.exists() else np.nan
    return *times, peak


def measure(reader, paths, repeats):
    """Seconds for each file, and then the peak memory of the process in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(timed, reader, paths, repeats).result()


def written(folder, name, n_edges):
    content = FORMATS[name](random_edges(n_edges))
    (path := folder / f"{n_edges}-{name}").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return path


def check_counts(folder):
    with (folder / "expected.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    wrong = []
    for row in rows:
        network = ps.read(folder / row["file"])
        if (network.n_nodes, network.n_edges) != (int(row["nodes"]), int(row["edges"])):
            wrong.append(row["file"])
    print(f"{len(rows) - len(wrong)} of {len(rows)} files give the expected counts.", *wrong)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--edges", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--formats", nargs="*", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--large", action="store_true")
    arguments = parser.parse_args()
    if arguments.data:
        check_counts(arguments.data / "formats")
    with tempfile.TemporaryDirectory() as name:
        folder, size, repeats = Path(name), arguments.edges, arguments.repeats
        paths = [written(folder, "plain.txt", size)]
        (ours, memory), (theirs, their_memory) = (
            measure(each, paths, repeats) for each in (ps.read, nx.read_edgelist)
        )
        print(
            f"{size:,} edges: {ours:.2f} s, {memory:.0f} MB; networkx {theirs:.2f} s, {their_memory:.0f} MB"
        )
        print(f"Ratio of times: {ours / theirs:.2f}\n")
        print(f"| File | {size // 10:,} edges | {size:,} | Growth | Peak |", flush=True)
        for file in arguments.formats:
            small, big, memory = measure(
                ps.read, [written(folder, file, n) for n in (size // 10, size)], repeats
            )
            print(
                f"| {file} | {small:.3f} s | {big:.2f} s | {big / small:.1f}x | {memory:.0f} MB |", flush=True
            )
        if arguments.large:
            path = written(folder, "weighted.csv", 10_000_000)
            seconds, memory = measure(ps.read, [path], 1)
            print(f"10M weighted edges, {path.stat().st_size / 1e6:.0f} MB: {seconds:.1f} s, {memory:.0f} MB")


if __name__ == "__main__":
    main()
