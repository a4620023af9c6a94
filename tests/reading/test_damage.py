"""Damaged and oversized files raise the project's input error and nothing else."""

import contextlib
import gzip
import io
import random
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from paretoscope import InputError, detect
from paretoscope.network.limits import LIMITS
from tests.reading.samples import WRITERS, damaged, load, upload, weighted_graph, workbook

SAMPLES = {name: write(weighted_graph(0, 6)) for name, write in WRITERS.items()} | {
    "g.sif": b"a\tpp\tb\tc\nb\tpd\tc\nd\n",
    "lists.net": b'*Vertices 3 1\n1 "a" 0 1\n*Arcslist\n1 2 3\n*Matrix\n1 0\n'
    b"*Partition p\n*Vertices 3\n1\n1\n2\n",
    "quoted.csv": b'Title\n\n"From";"To";"Weight"\n"a;b";c;1,5\n#x;c;2\nz;;\nTotal;;3,5\n',
    "bare.txt": b"# note\n0 1 0\n1 0 2\n0 2 0\n",
    "g.lgl": b"# a\nb 2\nc 1\n# b\nc 3\n",
    "g.graph": b"3 2 1\n2 5\n1 5 3 2\n2 2\n",
    "g.dl": b"dl n=3 format=edgelist1\nlabels:\na,b,c\ndata:\n1 2 2\n2 3\n",
    "full.dl": b"dl nr=2 nc=2 labels embedded\ndata:\nx y\na 0 1\nb 2 0\n",
    "g.parquet": pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"]}).to_parquet(),
    "g.csv.gz": gzip.compress(b"a,b\nb,c\n"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(name):
    refused = 0
    for data in damaged(SAMPLES[name], random.Random(name), 60):
        try:
            assert load(data, name).n_edges > 0
        except InputError:
            refused += 1
    assert refused


def test_damaged_node_tables():
    for data in damaged(b'id,"name",group,size\na,A,x,1.5\nb,B,x,2\nc,C,y,\n', random.Random(0), 100):
        with contextlib.suppress(InputError):
            assert load("a,b / b,c", nodes=upload(data)).n_edges == 2


def test_damaged_sheets_in_a_sound_workbook():
    sound = zipfile.ZipFile(io.BytesIO(workbook(Edges=[["from", "to"], ["a", "b"], [1, 2]])))
    for member in ("xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"):
        for data in damaged(sound.read(member), random.Random(member), 30):
            stream = io.BytesIO()
            with zipfile.ZipFile(stream, "w") as archive:
                for name in sound.namelist():
                    archive.writestr(name, data if name == member else sound.read(name))
            with contextlib.suppress(InputError):
                assert load(stream.getvalue()).n_edges > 0


def far_corner():
    book = zipfile.ZipFile(io.BytesIO(workbook(Edges=[["a", "b"], ["b", "c"]])))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in book.namelist():
            archive.writestr(name, book.read(name).replace(b'r="B2"', b'r="XFD1048576"'))
    return stream.getvalue()


def entities():
    levels = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 10))
    return (
        f'<!DOCTYPE graphml [<!ENTITY e0 "ha">{levels}]><graphml><graph><node id="&e9;"/></graph></graphml>'
    )


def many_defaults():
    keys = "".join(f'<key id="k{at}" for="node"><default>x</default></key>' for at in range(2000))
    nodes = "".join(f'<node id="{at}"/>' for at in range(80_000))
    return f'<graphml>{keys}<graph>{nodes}<edge source="0" target="1"/></graph></graphml>'


def one_long_id():
    ids = pd.Categorical.from_codes([0] * 100_000, ["x" * 100_000])
    return pd.DataFrame({"from": ids, "to": ids}).to_parquet()


OVERSIZED = {
    "bomb.gz": (lambda: gzip.compress(b"1 2\n" * 2_500_000) * 120, "1,000,000,000 bytes"),
    "lines.gz": (lambda: gzip.compress(b"1 2\n" * 1_000_000) * 26, "25,000,000 rows"),
    "many.net": (lambda: "*Vertices 2000000000 / *Edges / 1 2", "5,000,000 nodes"),
    "many.mtx": (
        lambda: "%%MatrixMarket matrix coordinate real general / 999999999 999999999 1 / 1 2 1",
        "nodes",
    ),
    "corner.xlsx": (far_corner, "spreadsheet cells"),
    "laughs.graphml": (entities, "XML entities"),
    "outside.gexf": (
        lambda: '<!DOCTYPE gexf [<!ENTITY x SYSTEM "laughs.graphml">]><gexf>&x;</gexf>',
        "XML entities",
    ),
    "deep.graphml": (lambda: "<graphml>" + "<graph>" * 1_000_000, "levels of nesting"),
    "deep.gml": (lambda: "graph [ " + "node [ " * 1_000_000, "levels of nesting"),
    "defaults.graphml": (many_defaults, "attribute values"),
    "empty.json": (lambda: '{"nodes":[' + "[]," * 10_000_000 + '[]],"links":[]}', "JSON objects and lists"),
    "line.csv": (lambda: "a," * 49_500_000, "characters in a line"),
    "repeated.parquet": (one_long_id, "bytes of text"),
    "deep.json": (lambda: "[" * 1_000_000, "nested too deeply"),
}
UNDER_A_CAP = """
import resource, sys
from paretoscope import InputError, read
from paretoscope.reading import Upload
read(Upload("warm.csv", b"a,b"))
used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + 500_000_000,) * 2)
for path in sys.argv[1:]:
    try:
        print(read(path))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap is set through Linux's /proc.")
def test_oversized_files_are_refused_under_a_memory_cap(tmp_path):
    for name, (make, _) in OVERSIZED.items():
        (tmp_path / name).write_bytes(upload(make()).data)
    command = [sys.executable, "-c", UNDER_A_CAP, *OVERSIZED]
    answers = subprocess.run(command, cwd=tmp_path, text=True, stdout=subprocess.PIPE, check=True).stdout
    for answer, (_, message) in zip(answers.splitlines(), OVERSIZED.values(), strict=True):
        assert message in answer


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_keeps_to_the_node_limit(name, monkeypatch):
    monkeypatch.setitem(LIMITS, "nodes", 5)
    with pytest.raises(InputError, match="limit is 5 nodes"):
        load(SAMPLES[name], name)


def test_a_population_is_refused_before_any_search_if_the_null_networks_would_not_fit():
    with pytest.raises(InputError, match="Choose 1,500 or fewer"):
        detect([(at, at + 1) for at in range(39_999)], preset="paper", population=2000)
