import os
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import paretoscope as ps
from paretoscope.writing.atomic import write_atomically
from paretoscope.writing.exports import EXPORTS
from paretoscope.writing.view import view_of

PLOTS = [key for key in EXPORTS if key.endswith("-plot")]


def test_any_point_of_the_front_can_be_exported(karate, tmp_path):
    point = karate.result.front[-1]
    assert point.id != karate.selected.id
    ps.export(karate.result, tmp_path / "out.csv", pick=point)
    table = pd.read_csv(tmp_path / "out.csv", index_col="node")
    assert table["community"].to_dict() == point.partition
    assert list(table) == ["community", "confidence", "x", "y", "color", "club"]
    assert table["confidence"].between(0, 1).all()
    assert (table.groupby("community")["color"].nunique() == 1).all()


def test_the_front_its_memberships_and_the_matrix(karate, tmp_path):
    for what in ("front", "memberships", "correlations"):
        ps.export(karate, tmp_path / f"{what}.csv", what)
    front, members = (
        pd.read_csv(tmp_path / "front.csv"),
        pd.read_csv(tmp_path / "memberships.csv", index_col=0),
    )
    assert len(front) == members.shape[1] == len(karate.result.front)
    for row in front.itertuples():
        groups = members.groupby(f"point_{row.point}").groups.values()
        assert row.modularity == pytest.approx(
            nx.community.modularity(nx.karate_club_graph(), map(set, groups))
        )
        assert row.communities == len(groups)
    assert front["pick"].str.contains("max-min").sum() == 1
    matrix = pd.read_csv(tmp_path / "correlations.csv", index_col=0)
    np.testing.assert_allclose(matrix, ps.correlations(karate.network))


@pytest.mark.parametrize("what", PLOTS)
def test_every_plot_as_png_and_svg(view, what, tmp_path):
    for suffix in ("png", "svg"):
        ps.export(view, tmp_path / f"plot.{suffix}", what)
    with Image.open(tmp_path / "plot.png") as image:
        assert image.width > 1200 and round(image.info["dpi"][0]) == 300
        assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    tags = {element.tag.rpartition("}")[2] for element in ElementTree.parse(tmp_path / "plot.svg").iter()}
    assert "path" in tags and "script" not in tags


@pytest.mark.parametrize("objectives", [["modularity"], ["O1", "O8", "O11"]])
def test_one_or_many_objectives_on_a_single_edge(objectives):
    view = view_of(ps.detect(nx.Graph(["ab"]), objectives=objectives))
    for export in EXPORTS.values():
        assert export.writers["svg" if "svg" in export.writers else next(iter(export.writers))](view)


def test_the_input_is_never_replaced(tmp_path):
    (source := tmp_path / "edges.csv").write_text("a,b\n")
    (nodes := tmp_path / "nodes.csv").write_text("id,team\na,x\n")
    (tmp_path / "link.csv").symlink_to(source)
    result = ps.detect(ps.read(source, nodes=nodes, largest_component=True))
    for target in (source, nodes, tmp_path / "link.csv", tmp_path / ".." / tmp_path.name / "edges.csv"):
        with pytest.raises(ps.InputError, match="is an input"):
            ps.export(result, target)
    assert source.read_text() == "a,b\n"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "out.csv").write_text("old")
    path.chmod(0o600)
    with monkeypatch.context() as patch, pytest.raises(ps.InputError, match="No space left"):
        patch.setattr(os, "fsync", full_disk)
        write_atomically(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
    write_atomically(path, b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.docx", {}, "End its name with .csv"),
        ("out.csv", {"what": "heatmap-plot"}, "End its name with .png"),
        ("out.csv", {"what": "all"}, "no export 'all'"),
        ("out.csv", {"pick": "best"}, "no pick 'best'"),
        ("nowhere/out.csv", {}, "folder does not exist"),
    ],
)
def test_mistakes_are_named(view, tmp_path, name, options, message):
    with pytest.raises(ps.InputError, match=message):
        ps.export(view, tmp_path / name, **options)
