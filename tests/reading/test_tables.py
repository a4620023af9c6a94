"""Edge lists and matrices as people and programs save them."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import openpyxl
import pytest

from paretoscope import InputError, read
from tests.reading.samples import edges, load, workbook

CLEAN = "source,target,weight\nJosé,Zoë,1250.5\nZoë,Ann Lee,2\nAnn Lee,José,0.25\n"
EXPECTED = {"Ann Lee-José": 0.25, "Ann Lee-Zoë": 2, "José-Zoë": 1250.5}
BODY = CLEAN.partition("\n")[2]

SAVED_AS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows text": CLEAN.encode("cp1252"),
    "UTF-16 with no byte-order mark": CLEAN.encode("utf-16-le"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"'),
    "thousands spaces": CLEAN.replace("1250", "1\u00a0250"),
    "pipes": CLEAN.replace(",", "|"),
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Friends, by year\n\n" + CLEAN,
    "title and no header": "Who knows whom in town\n\n" + BODY,
    "export details": "Exported by,Bo\nDate,2024-01-31\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n "),
    "letter case": "SOURCE,Target,wEIGHT\n" + BODY,
    "empty column": CLEAN.replace("\n", ",\n"),
    "comments": '# A "note\n' + CLEAN + "# the end, at last\n",
    "header in a comment": "# source, target, weight\n" + BODY,
    "repeated header": CLEAN.replace("Zoë,Ann", "source,target,weight\nZoë,Ann"),
    "total": CLEAN + "Total,,1252.75\n",
    "unknown header": "Wer,Wen,Gewicht\n" + BODY,
    "split accents": CLEAN.replace("Lee,José", "Lee,Jose\u0301"),
    "R's write.csv": '"","a","b","weight"\n"1","José","Zoë",1250.5\n"2","Zoë","Ann Lee",2\n'
    '"3","Ann Lee","José",0.25',
    "R's write.table": '"from" "to" "weight"\n"1" "José" "Zoë" 1250.5\n"2" "Zoë" "Ann Lee" 2\n'
    '"3" "Ann Lee" "José" 0.25',
    "Gephi": "Source,Target,Type,Id,Label,timeset,Weight\nJosé,Zoë,Undirected,0,,,1250.5\n"
    "Zoë,Ann Lee,Undirected,1,,,2\nAnn Lee,José,Undirected,2,,,0.25",
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_result(way):
    network = load(SAVED_AS[way])
    assert (edges(network), network.n_nodes) == (EXPECTED, 3)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("# Nodes: 3 Edges: 2 / # FromNodeId\tToNodeId / 1\t2 / 2\t3", {"1-2": None, "2-3": None}),
        ("% sym posweighted / % 2 3 3 / 1 2\t4 / 2 3\t5", {"1-2": 4, "2-3": 5}),
        ("% asym unweighted / 1 2 1 99 / 2 1 1 100", {"1-2": None}),
        ("% bip unweighted / 1 1 / 2 1", {"L1-R1": None, "L2-R1": None}),
        ("#node1\tnode2\thomology\tcombined_score / A\tB\t0\t0.9 / B\tA\t0\t0.9", {"A-B": 0.9}),
        ("protein1 protein2 combined_score / 9606.A 9606.B 173", {"9606.A-9606.B": 173}),
        ("  1   2 /   2\t3 # a note / 3 1", {"1-2": None, "1-3": None, "2-3": None}),
        ("a b 0,5 / b c 2", {"a-b": 0.5, "b-c": 2}),
        ("a -> b / b -> c", {"a-b": None, "b-c": None}),
        ("user1,user2 / user3,user4", {"user1-user2": None, "user3-user4": None}),
        ("node1,node2 / node2,node3", {"node1-node2": None, "node2-node3": None}),
        ("go to / from to / go from", {"from-go": None, "from-to": None, "go-to": None}),
        ("hub,1 / 2,3", {"1-hub": None, "2-3": None}),
        ("Zachary's karate club / 1 2 / 2 3", {"1-2": None, "2-3": None}),
        ("numeric_id_1,numeric_id_2 / 1,2", {"1-2": None}),
        ("source,target / 1,2.0 / 2,3.0 / 4,", {"1-2": None, "2-3": None}),
        ('source,target / "Lee, A.","say ""hi"""', {'Lee, A.-say "hi"': None}),
        ('source,target,note / a,b,"two / lines" / b,c,5" disk', {"a-b": None, "b-c": None}),
        ("1385982020 4 6 / 1385982040 6 7 / 1385982060 7 4", {"4-6": None, "4-7": None, "6-7": None}),
        (" / ".join(f"1 2 {second} / 2 3 {second}" for second in range(20, 50)), {"1-2": None, "2-3": None}),
        ("start_time,end_time,start_station,end_station / x,y,a,b", {"a-b": None}),
        ("start,end,node1,node2 / 5,6,a,b", {"a-b": None}),
        ("SUID,interaction,name,shared name / 7,pp,x,A 1 (interacts with) B", {"A 1-B": None}),
        ('"","a","b" / "3",1,2 / "7",2,3 / "9",3,4', {"1-2": None, "2-3": None, "3-4": None}),
        ("0 1 / 1 2", {"0-1": None, "1-2": None}),
        ("0 1 5 / 1 2 3 / 2 0 1", {"0-1": 5, "0-2": 1, "1-2": 3}),
        ("a,b,c / 0,1,5 / 1,2,3", {"0-1": None, "1-2": None}),
        ("from,to,x,y / a,b,1,0 / c,b,0,1", {"a-b": None, "b-c": None}),
        (",0,1 / 0,5,6 / 1,6,7 / 2,7,5", {"5-6": None, "5-7": None, "6-7": None}),
        ("u,v,weight / a,b,50% / b,c,25 %", {"a-b": 0.5, "b-c": 0.25}),
    ],
)
def test_edge_lists_of_other_tools(rows, expected):
    assert edges(load(rows, "edges.txt")) == expected


@pytest.mark.parametrize(
    "rows",
    [
        ",p,q,r / p,0,2,0 / q,2,0,3 / r,0,3,0",
        "name;r;p;q / p;0;0;2,0 / q;3;2;0 / r;0;0;3",
        "Trade in 2020 /  / ,p,q,r / p,-,2, / q,2,-,3 / r,,3,-",
        '"p" "q" "r" / "p" 0 2 0 / "q" 2 0 3 / "r" 0 3 0',
        "p,q,r / 0,2,0 / 2,0,3 / 0,3,0",
        "p,0,2,0 / q,2,0,3 / r,0,3,0",
        ",p,q,r / p / q,2 / r,0,3",
        ",p,q,r / 0,0,2,0 / 1,2,0,3 / 2,0,3,0",
        ",V1,V2,V3 / p,NA,2,0 / q,2,NA,3 / r,0,3,NA",
        ",p,q,r,All / p,0,2,0,2 / q,2,0,3,5 / r,0,3,0,3 / All,2,5,3,10",
        ",q,r / p,2,0 / q,0,3",
    ],
)
def test_matrices_with_names(rows):
    assert edges(load(rows)) == {"p-q": 2, "q-r": 3}


@pytest.mark.parametrize(
    "rows",
    [
        "0 1 0 / 1 0 1 / 0 1 0",
        "0,1,2 / 0,1,0 / 1,0,1 / 0,1,0",
        "0.0e+00 1.0e+00 0.0e+00 / 0.0e+00 0.0e+00 1.0e+00 / 0.0e+00 1.0e+00 0.0e+00",
    ],
)
def test_matrices_without_names(rows):
    assert edges(load(rows)) == {"0-1": None, "1-2": None}


@pytest.mark.parametrize(
    ("rows", "message", "options", "expected"),
    [
        (
            's,t,weight / a,b,"1,234" / b,c,7',
            "line 2.*thousands mark",
            {"decimal": "."},
            {"a-b": 1234, "b-c": 7},
        ),
        (
            "s;t;weight / a;b;1.234 / b;c;7",
            "line 2.*thousands mark",
            {"decimal": "."},
            {"a-b": 1.234, "b-c": 7},
        ),
        ("s,t,weight / a,b,1 / b,c,", "line 3.*no weight", {"weight": False}, {"a-b": None, "b-c": None}),
        ("s,t,weight / a,b,1 / b,c,inf", "line 3.*'inf'", {"weight": False}, {"a-b": None, "b-c": None}),
        ("a;b;c / b;c / c;a;b", "adjlist", {"format": "adjlist"}, {"a-b": None, "a-c": None, "b-c": None}),
        ("a:b / b:c", "set the delimiter", {"delimiter": ":"}, {"a-b": None, "b-c": None}),
        (
            "Id,Label,knows / a,A,b / b,B,c",
            "table of nodes",
            {"columns": ("id", "knows")},
            {"a-b": None, "b-c": None},
        ),
    ],
)
def test_what_is_ambiguous_names_its_cause_and_an_option_settles_it(rows, message, options, expected):
    with pytest.raises(InputError, match=message):
        load(rows)
    assert edges(load(rows, **options)) == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("source,target,weight / a,b,1 / b,c,0,5", "line 3, there are 4 cells"),
        ("Rome Oslo / New York Rome / Oslo Bern", "line 2, there are 3 cells"),
        ('source,target / a,b / "b,c / c,d', "line 3 is never closed"),
        ("source,target / a,b / #N/A,c", "line 3.*spreadsheet error"),
        (",p,q,r / p,0,1,0 / q,1,0,many / r,0,0,0", "line 3, column 4, 'many'"),
        (",p,q / p,0,-1 / q,1,0", "line 2, column 3.*negative"),
        ("graph G { a -- b }", "DOT"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
    ],
)
def test_mistakes_are_named(rows, message):
    with pytest.raises(InputError, match=message):
        load(rows)


def test_the_header_can_be_stated():
    rows = "boss,underling / a,b / b,c / c,d / d,e / e,a"
    with pytest.raises(InputError, match="line 1 may be a header"):
        load(rows)
    assert load(rows, header=True).n_nodes == 5
    assert "source" in load("source,target / a,b", header=False).ids


def test_names_that_look_alike_are_pointed_out():
    assert "'ANN' and 'Ann'" in str(load("Ann,Bo / ANN,Cy").report)


def test_other_encodings_can_be_named():
    assert load("Юля,Ян".encode("cp1251"), encoding="cp1251").ids.tolist() == ["Юля", "Ян"]


def test_a_workbook_gives_its_edges_and_its_nodes():
    data = workbook(
        About=[["Made in class"]],
        Nodes=[["Id", "team"], [7, "red"], ["007", "blue"], ["x", "red"]],
        Ties=[["Survey"], [], [None, "From", "To", "Weight"], [None, 7, "007", 2.5], [None, "x", 7.0, 1]],
    )
    network = load(data, "class.XLSX")
    assert edges(network) == {"7-007": 2.5, "7-x": 1}
    assert network.attributes["team"].tolist() == ["red", "blue", "red"]
    with pytest.raises(InputError, match="no sheet 'Links'"):
        load(data, sheet="Links")


def test_archives_give_their_one_network(tmp_path):
    with zipfile.ZipFile(tmp_path / "net.zip", "w") as archive:
        archive.writestr("readme.html", "<html>")
        archive.writestr("net/net.edges", "1 2")
    with tarfile.open(tmp_path / "net.tar.bz2", "w:bz2") as archive:
        for name, data in {
            "net/README.net": b"About",
            "net/meta.net": b"a: b",
            "net/out.net": b"1 2",
        }.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    assert edges(read(tmp_path / "net.zip")) == edges(read(tmp_path / "net.tar.bz2")) == {"1-2": None}


def test_the_report_accounts_for_every_line():
    rows = "Title / from,to,weight / a,b,1 / b,a,2 / a,a,1 / a,c,0 / a,d,-1 / z /  / # note / b,e,1 / x,y,1"
    report = load(rows, drop_negative=True, largest_component=True).report
    assert report.rows == 12
    assert list(report.fates.values()) == [2, 1, 1, 1, 1, 0, 1, 4, 1]
    assert (report.nodes, report.dropped_nodes) == (3, 5)


def test_an_upload_is_never_a_path(tmp_path):
    (tmp_path / "secret.csv").write_text("x,y")
    network = load("a,b", str(tmp_path / "secret.csv"))
    assert (set(network.ids), network.origin.file, network.origin.paths) == ({"a", "b"}, "secret.csv", ())


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "nothing.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot open"):
            read(path)


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Sheet=[[], ["from", "to"], ["a", "b"], [None, "c"]])))
    book.active.merge_cells("A3:A4")
    book.save(tmp_path / "merged.xlsx")
    assert set(edges(read(tmp_path / "merged.xlsx"))) == {"a-b", "a-c"}
