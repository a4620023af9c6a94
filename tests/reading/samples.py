"""Small inputs, and ways to compare networks."""

import io
import json

import networkx as nx
import openpyxl
import scipy.io

from paretoscope.reading import Upload, read

TRIANGLES = ["ab", "bc", "ac", "de", "ef", "df", "cd"]


def upload(rows, name="edges.csv"):
    """A file whose rows are separated by ' / '."""
    return Upload(name, rows.replace(" / ", "\n").encode() if isinstance(rows, str) else rows)


def load(rows, name="edges.csv", **options):
    network = read(upload(rows, name), **options)
    assert network.report.rows == sum(network.report.fates.values())
    return network


def edges(network):
    """{'a-b': weight}, the weight being None in an unweighted network."""
    weights = [None] * network.n_edges if network.weights is None else network.weights.tolist()
    ends = zip(network.ids[network.sources], network.ids[network.targets], weights, strict=True)
    return {f"{source}-{target}": weight for source, target, weight in ends}


def attributes(network):
    """For each node, the attributes that it has."""
    rows = network.attributes.astype(object).where(network.attributes.notna(), None)
    return {
        node: {name: value for name, value in zip(rows, row, strict=True) if value is not None}
        for node, row in zip(network.ids, rows.to_numpy(), strict=True)
    }


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def _written(writer):
    def write(graph):
        stream = io.BytesIO()
        writer(graph, stream)
        return stream.getvalue()

    return write


def _rows(graph):
    return [("source", "target", "weight"), *graph.edges(data="weight")]


WRITERS = {
    "g.csv": lambda graph: nx.to_pandas_edgelist(graph).to_csv().encode(),
    "g.edges": _written(nx.write_weighted_edgelist),
    "dictionaries.txt": _written(nx.write_edgelist),
    "matrix.csv": lambda graph: nx.to_pandas_adjacency(graph).to_csv().encode(),
    "g.xlsx": lambda graph: workbook(Sheet1=_rows(graph)),
    "g.gml": _written(nx.write_gml),
    "g.graphml": _written(nx.write_graphml),
    "g.gexf": _written(nx.write_gexf),
    "g.net": _written(nx.write_pajek),
    "g.mtx": _written(lambda graph, to: scipy.io.mmwrite(to, nx.to_scipy_sparse_array(graph, sorted(graph)))),
    "links.json": lambda graph: json.dumps(nx.node_link_data(graph)).encode(),
    "adjacency.json": lambda graph: json.dumps(nx.adjacency_data(graph)).encode(),
    "g.cyjs": lambda graph: json.dumps(nx.cytoscape_data(graph)).encode(),
}
"""Other libraries' writers, for a weighted graph whose nodes are numbered from 1."""


def weighted_graph(seed, n_nodes=14):
    graph = nx.connected_watts_strogatz_graph(n_nodes, 4, 0.4, seed=seed)
    graph = nx.convert_node_labels_to_integers(graph, 1)
    for number, (_, _, values) in enumerate(graph.edges(data=True)):
        values["weight"] = (number * 7 + seed) % 11 / 4 + 0.25
    return graph


_SPLINTERS = [
    *(bytes([mark]) for mark in b'\0\xff\n\t ",;#%*[]{}<>&-0'),
    b"9" * 30,
    b"1e999",
    b"null",
    b"[]",
    b"\xc3",
]


def damaged(data, rng, count):
    """Copies that are cut short, or have pieces missing, doubled or replaced."""
    yield data[:1]
    for _ in range(count):
        copy = data
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(copy) + 1)
            end = start + rng.choice([0, 1, 1, 3, 20])
            middle = rng.choice([b"", copy[start:end] * 2, rng.choice(_SPLINTERS), rng.choice(_SPLINTERS)])
            copy = copy[:start] if rng.random() < 0.1 else copy[:start] + middle + copy[end:]
        yield copy
