"""A file is read rightly, or it raises a question that offers the right reading."""

import io
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from paretoscope import InputError, read
from tests.reading.samples import edges, load, upload, workbook

CONTACTS = "20 1 2 / 40 1 2 / 60 2 3 / 80 1 3 / 100 3 4 / 120 4 5 / 140 5 6 / 160 4 6"
INCIDENCE = "1 1 0 0 / 1 1 0 0 / 0 1 1 0 / 0 0 1 1 / 0 0 1 1"
FRIENDS = "name,friend1,friend2 / Ash,Bo,Cy / Bo,Ash,Di / Ed,Ash,Bo"


def size(network):
    return network.n_nodes, network.n_edges


def readings(source, **options):
    with pytest.raises(InputError) as raised:
        read(upload(source) if isinstance(source, str | bytes) else source, **options)
    return [reading.options for reading in raised.value.readings]


@pytest.mark.parametrize(
    ("rows", "shape", "expected"),
    [
        (FRIENDS, "adjlist", (5, 5)),
        ("a;b;c / b;c;d / d;e;f / e;f;g", "adjlist", (7, 8)),
        ("1 2 3 4 5 / 2 1 3 / 3 1 2 / 4 1 5 / 5 1 4", "adjlist", (5, 6)),
        ("1: 2 3 / 2: 1 3 / 3: 1 2 4 / 4: 3", "adjlist", (4, 4)),
        ("Ash,Bo;Cy / Bo,Ash;Di / Cy,Ash / Di,Bo;Cy", "adjlist", (4, 4)),
        (INCIDENCE, "two-mode", (9, 10)),
        (" / ".join(map(" ".join, zip("pqrst", INCIDENCE.split(" / "), strict=True))), "two-mode", (9, 10)),
        ("6,7,0 / 0,4,1 / 0,0,1 / 2,5,0 / 0,0,4 / 8,0,0 / 9,0,9", "two-mode", (10, 11)),
        ("1 0 1 / 0 1 1 / 1 1 1 / 0 0 1", "two-mode", (7, 8)),
        ("e1 e2 e3 e4 / " + INCIDENCE, "two-mode", (9, 10)),
        ("user,film,stars / 1,1,5 / 1,2,3 / 2,2,4 / 2,5,4 / 3,1,1 / 3,6,2", "two-mode-edges", (7, 6)),
    ],
)
def test_other_shapes_are_asked_about(rows, shape, expected):
    (options,) = [options for options in readings(rows) if options.get("format") == shape]
    assert size(load(rows, **options)) == expected


@pytest.mark.parametrize("prefix", ["", "n"])
def test_a_long_sparse_table_is_judged_as_a_short_one_is(prefix):
    others = np.random.default_rng(0).integers(60_000, size=(60_000, 2)).tolist()
    assert readings(" / ".join(f"{prefix}{u},{prefix}{v},{prefix}{w}" for u, (v, w) in enumerate(others)))
    weighted = " / ".join(f"{prefix}{u},{prefix}{v},{u % 5 + 1}" for u, v in others)
    assert load(weighted).report.weight == "column 3"


def test_an_adjacency_list_honours_its_header():
    assert size(load(FRIENDS, format="adjlist", header=True)) == (5, 5)
    assert size(load(FRIENDS, format="adjlist", header=False)) == (8, 7)


@pytest.mark.parametrize("options", [{}, {"columns": (2, 3)}, {"format": "edges"}])
def test_a_log_of_contacts(options):
    network = load(CONTACTS, **options)
    assert size(network) == (6, 7)
    assert {pair for pair, weight in edges(network).items() if weight != 1} == {"1-2"}
    assert edges(network)["1-2"] == 2


def test_the_columns_that_share_their_values_are_the_ends():
    rows = "Date;Subject;Mitarbeiter;Kollege;Mails / 3.1.24;Plan;Ada;Bo;2 / 4.1.24;Fest;Bo;Cy;1"
    rows += " / 5.1.24;Plan;Cy;Ada;7"
    table = pd.read_csv(io.BytesIO(upload(rows).data), sep=";")
    assert set(edges(load(rows))) == set(edges(read(table))) == {"Ada-Bo", "Ada-Cy", "Bo-Cy"}


@pytest.mark.parametrize("scores", ["---", "-75"])
def test_biogrid(scores):
    rows = "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\tScore"
    rows += " / 901\t1\t2\t{} / 902\t2\t3\t{} / 903\t1\t3\t{}".format(*scores)
    assert edges(load(rows)) == {"1-2": None, "1-3": None, "2-3": None}


@pytest.mark.parametrize("has_header", [True, False])
def test_mitab(has_header):
    pairs = ["#ID(s)", "ID(s)", "Alt. ID(s)", "Alt. ID(s)", "Alias(es)", "Alias(es)"]
    header = [f"{name} interactor {'AB'[at % 2]}" for at, name in enumerate(pairs)]
    header += ["Interaction detection method(s)", "Publication 1st author(s)", "Publication Identifier(s)"]
    header += ["Taxid interactor A", "Taxid interactor B", "Interaction type(s)", "Source database(s)"]
    header += ["Interaction identifier(s)", "Confidence value(s)"]
    rest = ['psi-mi:"MI:0018"(two hybrid)', "-", "pubmed:1|imex:2", *["taxid:9606"] * 2, "-", "-", "-", "-"]
    rows = [[one, other, *"----", *rest] for one, other in ("PQ", "QR", "RP", "S-")]
    network = load(" / ".join(map("\t".join, [header] * has_header + rows)))
    assert (network.ids.tolist(), network.n_edges, network.weights) == (list("PQRS"), 3, None)


@pytest.mark.parametrize("n_rows", range(12, 22))
def test_a_wide_table_of_edges_is_no_matrix(n_rows):
    header = ["#node1", "node2", "node1_id", "node2_id", *"abcdefghij", "combined_score"]
    rows = [[f"G{at}", f"G{at + 1}", str(at), str(at + 1), *"0" * 10, "0.9"] for at in range(n_rows)]
    network = load(" / ".join(map("\t".join, [header, *rows])))
    assert (size(network), set(network.weights)) == ((n_rows + 1, n_rows), {0.9})


@pytest.mark.parametrize("n", [3, 4, 5, 12])
def test_a_matrix_that_is_symmetric_but_for_the_last_bit(n):
    matrix = abs(np.corrcoef(np.random.default_rng(n).normal(size=(n, 30))))
    matrix[0, 1] = np.nextafter(matrix[1, 0], 1)
    np.savetxt(stream := io.BytesIO(), matrix)
    for network in (load(stream.getvalue()), read(matrix)):
        assert network.weights == pytest.approx(matrix[np.triu_indices(n, 1)])


@pytest.mark.parametrize(
    "rows",
    [
        "Month,Item,Cost / Jan,Rent,500 / Jan,Food,200 / Feb,Rent,500 / Feb,Fuel,80",
        "Month,Item,Amount / Jan,Rent,500 / Jan,Food,200 / Feb,Rent,500 / Feb,Fuel,80",
        "Dear all, the meeting is moved. / It is now on Monday, at ten. / Please bring the report.",
        "The quick brown fox jumps / over the lazy dog and / then it runs far away",
        "We met on Monday. / The plan was agreed by all of us. / Next steps follow soon.",
        "This is a note. / It has three lines. / It is not a network.",
        "Year,Sales,Cost / 2019,10,8 / 2020,12,10 / 2021,15,12 / 2022,20,15",
        "id,name,age / 1,Ada,30 / 2,Bo,41 / 3,Cy,2",
        "id,group / 1,1 / 2,1 / 3,2 / 4,2",
        "x,y,z / 0.5,1.2,3.3 / 1.2,0.7,2.5 / 2.2,0.5,1.1 / 3.1,4.4,0.2",
        "5 4 / 1 2 / 2 3 / 3 4 / 4 5",
    ],
)
def test_what_may_be_no_network_is_asked_about(rows):
    assert readings(rows)


def test_the_question_is_worded_for_python():
    with pytest.raises(InputError, match=r"\(5 nodes, 5 edges\): format='adjlist', header=True"):
        load(FRIENDS)


def test_weights_that_could_be_times_are_asked_about():
    rows = " / ".join(f"{'abc'[at % 3]} {'bca'[at % 3]} {at * 37 % 101}" for at in range(1, 60))
    assert readings(rows) == [{"weight": False}, {"weight": 3}]


@pytest.mark.parametrize("row", ["c,d,", "c,d,n/a", "c,d,1,5", "c,#REF!,1"])
def test_bad_rows_can_be_skipped_and_are_counted(row):
    rows = f"from,to,weight / a,b,2 / {row} / b,c,3"
    assert {"skip_bad_rows": True} in readings(rows)
    network = load(rows, skip_bad_rows=True)
    assert (edges(network), network.report.bad_rows) == ({"a-b": 2, "b-c": 3}, 1)


@pytest.mark.parametrize("name", ["weight", "count"])
def test_formulas_with_no_stored_value(name):
    data = workbook(Edges=[["from", "to", name], ["a", "b", "=1+1"], ["b", "c", "=2*2"]])
    with pytest.raises(InputError, match=r"row 2, column 3.*formula with no stored value"):
        load(data)
    assert size(load(data, weight=False)) == (3, 2)


def test_a_doubtful_sheet_offers_the_others():
    data = workbook(
        Costs=[["Month", "Cost"], ["Jan", 5], ["Feb", 7], ["Mar", 6]], Pairs=[["a", "b"], ["b", "c"]]
    )
    assert readings(data)[-1] == {"sheet": "Pairs"}


def random_table(shape, rng):
    """Rows of one shape, and the edges that they hold."""
    n = rng.randint(5, 40)
    spell = rng.choice([str, lambda at: str(at + 1), lambda at: str(1000 + 7 * at), "n{}".format, word])
    names = [spell(at) for at in range(n)]
    graph = nx.gnm_random_graph(n, rng.randint(n, 3 * n), seed=rng.randrange(10**6))
    pairs = [rng.sample(pair, 2) if rng.random() < 0.5 else pair for pair in graph.edges]
    weigh = rng.choice([None, lambda: rng.randint(1, 9), lambda: rng.randint(1, 99) / 8])
    weights = {frozenset(pair): weigh() if weigh else 1 for pair in pairs}
    header = rng.random() < 0.5
    if shape == "edges":
        top = rng.choice([["source", "target"], ["Wer", "Wen"], ["gene A", "gene B"]]) + ["weight"] * bool(
            weigh
        )
        rows = [[names[u], names[v], weights[frozenset((u, v))]][: len(top)] for u, v in pairs]
    elif shape == "log":
        events = [rng.choice(pairs) for _ in range(4 * len(pairs))]
        start, step, at = rng.choice([1, 20, 1_700_000_000]), rng.choice([1, 20]), rng.choice([0, 2])
        weights = pd.Series(map(frozenset, events)).value_counts().to_dict()
        top, rows = ["i", "j"], [[names[u], names[v]] for u, v in events]
        for tick, row in enumerate([top, *rows]):
            row.insert(at, start + step * tick if tick else "when")
    elif shape == "adjlist":
        most = rng.choice([2, 3, n])
        lists = {u: rng.sample(sorted(set(graph) - {u}), most) if most < n else list(graph[u]) for u in graph}
        weights = {frozenset((u, v)): 1 for u in lists for v in lists[u]}
        rows = [[names[u], *(names[v] for v in lists[u])] for u in lists]
        top = ["name", *(f"friend{at}" for at in range(1, max(map(len, rows))))]
    else:
        n_rows, side = n, rng.random() < 0.5
        columns = range(n)
        if shape == "two-mode":
            columns = range(n, n + rng.choice([count for count in range(3, 12) if count != n]))
            cells = [(u, v) for u in range(n) for v in columns if rng.random() < 0.4 or u == v - n]
            weights = {frozenset(cell): weigh() if weigh else 1 for cell in cells}
            names = [word(at) if side else str(at + 1) for at in range(n)]
            names += [f"event {at}" if header else str(at + 1) for at in range(len(columns))]
        elif not header:
            names = [word(at) if side else str(at) for at in range(n)]
        elif not side:
            names = [word(at) for at in range(n)]
        top = [""] * side + [names[v] for v in columns]
        rows = [
            [names[u]] * side + [weights.get(frozenset((u, v)), 0) for v in columns] for u in range(n_rows)
        ]
        if len(set(names)) < len(names):
            names = [f"{'LR'[at >= n]}{name}" for at, name in enumerate(names)]
    mark = rng.choice(",;\t" + " " * (not header))
    text = "\n".join(mark.join(map(str, row)) for row in [top] * header + rows)
    return text, {frozenset(names[at] for at in pair): weight for pair, weight in weights.items()}


def word(number):
    return "bdfgklmnpr"[number % 10].upper() + "aeiou"[number // 10] + "ra"


def outcomes(text, **options):
    """The network, or those that the answers to its questions lead to."""
    try:
        network = load(text, **options)
    except InputError as error:
        return [each for _, more in error.readings for each in outcomes(text, **options | more)]
    pairs = zip(network.ids[network.sources], network.ids[network.targets], strict=True)
    weights = np.ones(network.n_edges) if network.weights is None else network.weights
    return [dict(zip(map(frozenset, pairs), weights, strict=True))]


@pytest.mark.parametrize("shape", ["edges", "log", "adjlist", "matrix", "two-mode"])
def test_any_network_in_any_shape_comes_back_or_is_asked_about(shape):
    sure = 0
    for seed in range(40):
        text, expected = random_table(shape, random.Random(seed))
        found = outcomes(text)
        assert expected in found, f"Seed {seed}:\n{text}"
        sure += len(found) == 1
    assert sure >= {"edges": 30, "matrix": 38, "log": 15}.get(shape, 0)
