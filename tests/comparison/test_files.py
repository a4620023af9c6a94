import io

import pandas as pd
import pytest

from paretoscope import InputError
from paretoscope.comparison import compare
from paretoscope.reading import Upload

CLEAN = "algorithm,problem,run,value\nNA,007,1,1.5\nNA,007,2,2.25\nDé,007,1,0.5\nDé,007,2,1234.5\n"


def workbook():
    data = io.BytesIO()
    with pd.ExcelWriter(data, engine="xlsxwriter") as writer:
        pd.DataFrame({"note": ["About"]}).to_excel(writer, sheet_name="Notes")
        runs = pd.read_csv(io.StringIO(CLEAN), dtype={"problem": str}, keep_default_na=False)
        runs.to_excel(writer, sheet_name="Runs", startrow=2, index=False)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("Results of the spring runs\n\n" + CLEAN + ",,,\n").encode("cp1252"),
        CLEAN.replace("1234.5", '"1,234.5"').replace("algorithm", " Algorithm ").encode(),
        (CLEAN + "Dé,007,3,NaN\nNA,007,3,\n").encode(),
        CLEAN.replace("é", "e\u0301", 1).encode(),
        workbook(),
    ],
    ids=["clean", "european", "utf-16", "title", "thousands", "failed runs", "accents", "workbook"],
)
def test_files_as_people_save_them(data):
    found = compare(Upload("runs", data)).one_to_one("NA", "Dé", "007").dominance
    assert (found.x.tolist(), found.y.tolist()) == ([1.5, 2.25], [0.5, 1234.5])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("algorithm,problem,run,value\n", "no runs"),
        ("source,target\na,b\n", "no column 'algorithm', only source and target"),
        (CLEAN.replace("0.5", "high"), "line 4, column value, 'high'"),
        (CLEAN.replace("0.5", "0,5"), "line 4, there are 5 cells"),
        (CLEAN.replace("0.5", "inf"), "line 4, the run ends on an infinite"),
        (CLEAN.replace("Dé", "dé", 1), "'dé' in line 4 and 'Dé' in line 5"),
        (CLEAN + "NA,,,9\n", "line 6, there is no problem"),
        ("method,error\na,1\nb,2\nTotal,3\n", "line 4, column method, 'Total' marks a summary"),
        (CLEAN + "NA,007,mean,1.9\n", "'mean' marks a summary"),
        ("algorithm;value\na;1.234\nb;2\n", "decimal mark"),
    ],
)
def test_bad_files_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        compare(Upload("runs.csv", text.encode()))


def test_the_decimal_mark_can_be_given():
    runs = Upload("runs.csv", b"algorithm;value\na;1.234\nb;2\n")
    assert [compare(runs, decimal=mark).ranking[0] for mark in ".,"] == ["b", "a"]
