"""The manual's recipe for a class behind nginx, and the main path in Firefox."""

import io
import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

import paretoscope as ps
from tests.app.driving import LOCATE, ROOT, App, Server, free_port, panel_serve
from tests.app.firefox import firefox, until
from tests.comparison.test_doubts import JMETAL

MANUAL = (ROOT / "docs" / "serving.md").read_text("utf-8")


def program(*names):
    path = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    assert not os.environ.get("CI"), f"{names[0]} is missing."
    pytest.skip(f"Install {names[0]} for this test.")


def recipe(language, **replacements):
    """The manual's last block in a language, with our names in place of its own."""
    text = re.findall(rf"(?s)```{language}\n(.*?)```", MANUAL)[-1]
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


@contextmanager
def nginx(folder, port, upstream):
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    key = [
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        "key.pem",
        "-out",
        "cert.pem",
        "-subj",
        "/CN=127.0.0.1",
    ]
    subprocess.run([program("openssl"), "req", "-x509", *key], cwd=folder, check=True, capture_output=True)
    names = {"443": f"127.0.0.1:{port}", "/etc/ssl/lecture/": "", "127.0.0.1:5006": upstream}
    scratch = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {scratch}\n{recipe('nginx', **names)} }}"
    )

    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command) as process:
        try:
            until(listens, "nginx")
            yield
        finally:
            process.terminate()


def test_a_class_behind_nginx_with_tls(browser, tmp_path):
    program("nginx")
    nx.write_edgelist(nx.ring_of_cliques(5, 4), ours := tmp_path / "ours.csv", delimiter=",", data=False)
    (tmp_path / "class.py").write_text(recipe("python", **{"ours.csv": ours}))
    (tmp_path / "passwords.json").write_text('{"student": "a long phrase"}')
    # More than nginx takes in one request, and the server in one message.
    (tmp_path / "mine.csv").write_text("source,target\na,b\nb,c\n" + f"# {'x' * 999}\n" * 21_000)
    port = free_port()
    options = ["--basic-auth", str(tmp_path / "passwords.json"), "--cookie-secret", "only for this test"]
    options += ["--use-xheaders", "--allow-websocket-origin", f"127.0.0.1:{port}"]
    with (
        Server(panel_serve(str(tmp_path / "class.py"), *options)) as server,
        nginx(tmp_path, port, server.url.split("/")[2]),
    ):
        app = App(browser, f"https://127.0.0.1:{port}/", ignore_https_errors=True)
        page, sockets = app.page, []
        page.on("websocket", lambda opened: sockets.append(opened.url))
        # Panel's login form asks another host for its logo and fonts.
        page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.fulfill(body=""))
        page.goto(app.url + "class?seed=7")
        page.locator("[name=username]").fill("student")
        page.locator("[name=password]").fill("a long phrase")
        page.wait_for_load_state()
        app.faults.clear()
        page.keyboard.press("Enter")
        page.locator(".verdict.yes").wait_for()
        assert page.url.startswith(app.url) and "seed=7" in page.url

        ours.unlink()  # The next tab must not read it again.
        first, cookies = app, page.context.storage_state()
        app = App(browser, first.url, ignore_https_errors=True, storage_state=cookies).open()
        page = app.page
        expect(page.locator(".network-choice")).to_contain_text("20 nodes, 35 edges")
        app.upload(tmp_path / "mine.csv")
        expect(page.locator(".network-choice")).to_contain_text("3 nodes, 2 edges")
        page.locator(".verdict.yes, .verdict.no").wait_for()
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Selected partition: CSV").click()
        assert set(pd.read_csv(io.BytesIO(download.value.path().read_bytes()))["node"]) == set("abc")
        assert {url.split("/class")[0] for url in sockets} == {f"wss://127.0.0.1:{port}"}
        # Asked before they close: under `panel serve`, a tab that leaves in mid-update is logged as an error.
        faults = first.faults + app.faults + server.take_faults()
        first.page.close()
        page.close()
        assert faults == []


def test_the_main_path_in_firefox_and_its_report_from_a_file(server, tmp_path):
    nx.write_gml(nx.les_miserables_graph(), path := tmp_path / "novel.gml")
    JMETAL.to_csv(tmp_path / "runs.csv", index=False)
    result = ps.detect(path)
    point = result.front[len(result.front) // 2]

    def export(name, pattern):
        fox.click(f"button[aria-label='{name}']")
        return until(lambda: [each for each in tmp_path.glob(pattern) if each.stat().st_size], name)[0]

    with firefox(program("firefox-esr", "firefox"), tmp_path) as fox:
        fox.command("Navigate", url=server.url + "?network=karate")
        fox.find(".verdict.yes")
        fox.type("input[type=file]", path)
        fox.find(".verdict.yes", str(result.verdict))
        fox.click("button", "Export")
        table = pd.read_csv(export("Selected partition: CSV", "novel*.csv"), index_col="node")
        assert table["community"].to_dict() == result.partition
        report = export("Report that opens offline: HTML", "novel*.html")
        fox.click_at(700, 800)  # Beside the menu, which closes it.
        place = f"return ({LOCATE})([...arguments])"

        def is_selected():
            """Playback, or a glide, may still be moving the points."""
            fox.click_at(*fox.run(place, "Pareto front", *point.values.tolist()))
            return fox.has("h2, .muted", f"{point.n_communities} communities")

        until(is_selected, "the point to be selected")

        fox.click("[role=tab]", "Communities")
        fox.find("td, button", "Valjean")
        fox.click("[role=tab]", "Compare")
        fox.click("button", "Upload runs")
        fox.type(
            ".compare-upload input[type=file], input[aria-label='Choose a table']", tmp_path / "runs.csv"
        )
        fox.click("dialog button", "IGD")
        fox.click("dialog button:enabled", "Rank")
        fox.find(".compare-sentence", "good ranks first on IGD")

        assert fox.faults == []
        fox.run("document.head.appendChild(document.createElement('script')).text = 'planted()'")
        until(lambda: fox.faults, "a planted error, which shows that errors are heard")

        fox.command("Navigate", url=report.as_uri())
        fox.find("#selection", f"{result.picks['recommended'].n_communities} communities")
        before = fox.run("return document.querySelector('canvas').toDataURL()")
        fox.type("#front", "\ue014")
        assert fox.run("return document.querySelector('canvas').toDataURL()") != before
        assert fox.faults[1:] + server.take_faults() == []
