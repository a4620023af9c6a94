"""`explore` from a real JupyterLab, and from a script."""

import json
import re
import secrets
import shutil
import signal
import sys
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

import networkx as nx
import psutil
import pytest
from playwright.sync_api import expect

import paretoscope as ps
from tests.app.driving import PATIENCE, ROOT, App, Server

SETTINGS = "gc.get_threshold(), sys.getswitchinterval(), logging.root.handlers[:], dict(plt.rcParams)"
CELLS = {
    "first": "import gc, logging, sys, matplotlib.pyplot as plt\n"
    f"plt.close(plt.figure())\nsettings = {SETTINGS}",
    "last": f"assert settings == ({SETTINGS})\n"
    'print("Max-Min is selected:", explorer.selected.id == result.picks["max-min"].id)',
}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """The address of the starter notebook, between two cells of the test's own."""
    notebook = json.loads((ROOT / "docs/starter.ipynb").read_text())
    first, last = (notebook["cells"][1] | {"id": key, "source": code} for key, code in CELLS.items())
    notebook["cells"] = [first, *notebook["cells"], last]
    (tmp_path / "starter.ipynb").write_text(json.dumps(notebook))
    for folder in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(folder, str(tmp_path / ".jupyter"))
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": 0,
        "ServerApp.root_dir": tmp_path,
        "IdentityProvider.token": (token := secrets.token_hex()),
        "LabApp.expose_app_in_browser": True,
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "ServerApp.jpserver_extensions": "jupyter_lsp=False",
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    with Server(
        [*command, *(f"--{key}={value}" for key, value in options.items())], r"(http://\S+)/lab"
    ) as server:
        yield f"{server.url}/doc/tree/starter.ipynb?token={token}"


def test_the_starter_notebook_runs_and_a_click_comes_back(browser, lab, tmp_path):
    page = browser.new_page(viewport={"width": 1500, "height": 5200})  # Jupyter leaves out unseen cells.
    page.set_default_timeout(1000 * PATIENCE)
    expect.set_options(timeout=1000 * PATIENCE)
    outside = []  # HoloViews asks for a few stylesheets, and does without them.
    page.route(
        re.compile(r"^https?://(?!127\.0\.0\.1:)"),
        lambda route: (outside.append(route.request.frame), route.abort()),
    )
    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    outputs = page.locator(".jp-OutputArea")
    expect(outputs.last).to_contain_text("Max-Min is selected: False")
    assert (tmp_path / "football.pdf").read_bytes().startswith(b"%PDF")
    expect(page.get_by_alt_text("The communities")).to_be_visible()
    expect(outputs.locator(".bk-Figure")).to_have_count(2)

    explorer = page.frame_locator("iframe[title=Paretoscope]")
    explorer.get_by_role("button", name="Max-Min").first.click()
    expect(explorer.locator(".heading.selected h2")).to_contain_text("Max-Min")
    page.locator("iframe[title=Paretoscope]").evaluate(
        "frame => frame.after(frame.cloneNode()) || frame.remove()"
    )
    expect(explorer.locator(".heading.selected h2")).to_contain_text("Max-Min")
    page.locator(".jp-CodeCell .cm-content").last.press("Control+Enter")
    expect(outputs.last).to_contain_text("Max-Min is selected: True")
    assert set(outside) <= {page.main_frame}
    page.close()


def test_a_script_opens_the_browser_and_goes_on_when_the_page_is_closed(browser, monkeypatch):
    monkeypatch.setenv("BROWSER", f"{shutil.which('echo')} Opened at %s")
    script = "import paretoscope as ps; print(ps.explore(ps.example('karate'), 'club').selected)"
    with Server([sys.executable, "-c", script], r"Opened at (\S+)") as running:
        tab = App(browser, running.url).open()
        tab.page.close()
        assert running.process.wait(PATIENCE) == 0
        assert tab.faults == [] and "<Solution: 2 communities" in "".join(running.log)


def test_it_is_closed_to_others_and_answers_without_a_page(monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    graph, handler = nx.karate_club_graph(), signal.getsignal(signal.SIGINT)
    explorer = ps.explore(graph, wait=False)
    port = urlsplit(explorer.url).port
    listening = [each.laddr for each in psutil.Process().net_connections() if each.status == "LISTEN"]
    assert [address.ip for address in listening if address.port == port] == ["127.0.0.1"]
    for path in ("/", "/autoload.js", "/ws"):
        with pytest.raises(HTTPError, match="404"):
            urlopen(f"http://127.0.0.1:{port}{path}")
    with pytest.raises(ps.InputError, match=f"Cannot listen on port {port}"):
        ps.explore(graph, port=port, wait=False)
    assert signal.getsignal(signal.SIGINT) is handler
    explorer.close()
    with pytest.raises(URLError, match="refused"):
        urlopen(explorer.url)
    assert explorer.selected.partition == explorer.result.partition == ps.detect(graph).partition
