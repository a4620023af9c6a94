import contextlib
import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import paretoscope as ps
from paretoscope.writing.html_report import report_bytes
from paretoscope.writing.saved_runs import run_bytes
from paretoscope.writing.view import view_of
from tests.reading.samples import attributes, damaged, edges

VERSION_1 = Path(__file__).with_name("version-1.paretoscope")
"""Written by release 0.1.0. Never write it again: every later release must open this very file."""


def reopened(data):
    return ps.load_run(ps.Upload("run.paretoscope", data))


def with_member(data, name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        for member in old.namelist():
            new.writestr(member, content if member == name else old.read(member))
    return stream.getvalue()


def generations(result):
    return [
        (
            each.generation,
            each.hypervolume,
            [(one.id, *one.values, *one.labels) for one in each.population + each.front],
        )
        for each in result.history
    ]


@pytest.mark.parametrize("fixture", ["view", "karate"])
def test_a_run_reopens_with_network_history_and_selection(fixture, request):
    before = request.getfixturevalue(fixture)
    before = replace(before, selected=before.result.history[0].population[-1], generation=0)
    after = reopened(run_bytes(before))
    assert (edges(after.network), attributes(after.network)) == (
        edges(before.network),
        attributes(before.network),
    )
    assert (after.network.name, after.network.report) == (before.network.name, before.network.report)
    assert generations(after.result) == generations(before.result)
    assert (after.selected.partition, after.snapshot.generation) == (before.selected.partition, 0)
    for name in ("settings", "verdict", "partition", "confidence"):
        assert getattr(after.result, name) == getattr(before.result, name)
    assert report_bytes(after) == report_bytes(before)


def test_ids_keep_their_types_and_a_python_objective_its_values():
    def count(network, labels):
        return float(labels.max())

    result = ps.detect(nx.Graph([((0, 1), 2), (2, "2"), ("2", 0.5)]), objectives=["modularity", count])
    after = reopened(run_bytes(view_of(result)))
    assert after.result.partition == result.partition
    assert after.result.picks["max-min"].values.tolist() == result.picks["max-min"].values.tolist()


def test_a_run_saved_before_an_objective_was_added_opens(karate):
    data = run_bytes(karate)
    document = json.loads(zipfile.ZipFile(io.BytesIO(data)).read("paretoscope.json"))
    document["correlations"]["keys"].pop()
    after = reopened(with_member(data, "paretoscope.json", json.dumps(document)))
    assert after.correlations.matrix.equals(karate.correlations.matrix)


def test_version_1_still_opens():
    saved = ps.load_run(VERSION_1)
    assert edges(saved.network) == {"a-b": 2, "a-c": 2, "b-c": 2, "c-d": 0.5, "d-e": 2, "d-f": 2, "e-f": 2}
    assert attributes(saved.network)["a"] == {"team": "R&D"}
    assert saved.result.partition == {"a": 0, "b": 0, "c": 0, "d": 1, "e": 1, "f": 1, "lone": 2}
    assert [each.generation for each in saved.result.history] == [0, 1, 2]
    assert saved.selected is saved.result.history[0].population[0]
    assert b"paretoscope detect triangles.csv --nodes teams.csv" in report_bytes(saved)


def test_a_newer_run_and_a_run_read_as_a_network():
    newer = with_member(VERSION_1.read_bytes(), "paretoscope.json", json.dumps({"version": 3}))
    with pytest.raises(ps.InputError, match="newer Paretoscope"):
        reopened(newer)
    with pytest.raises(ps.InputError, match="saved run"):
        ps.read(VERSION_1)


@pytest.mark.parametrize("member", ["sources.i4", "targets.i4", "labels.i4"])
@pytest.mark.parametrize("value", [-1, 6, 10**9])
def test_indices_out_of_range_never_reach_a_kernel(member, value):
    numbers = np.frombuffer(zipfile.ZipFile(VERSION_1).read(member), "<i4").copy()
    numbers[0] = value
    with pytest.raises(ps.InputError, match="damaged"):
        reopened(with_member(VERSION_1.read_bytes(), member, numbers.tobytes()))


def test_damage_raises_only_the_input_error():
    sound, rng = VERSION_1.read_bytes(), random.Random(0)
    document = zipfile.ZipFile(VERSION_1).read("paretoscope.json")
    inner = [with_member(sound, "paretoscope.json", each) for each in damaged(document, rng, 150)]
    for data in (*damaged(sound, rng, 100), *inner):
        with contextlib.suppress(ps.InputError):
            assert reopened(data).result.picks
    with pytest.raises(ps.InputError, match="damaged"):
        reopened(sound[:-50])
