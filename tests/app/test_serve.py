"""Starting, leaving and losing the server."""

import socket

import networkx as nx
import psutil
import pytest
from playwright.sync_api import expect

import paretoscope as ps
from paretoscope_explorer.cli import main
from tests.app.driving import SERVE, App, Server, panel_serve


def test_panel_serve_works_and_a_lost_connection_says_so(browser):
    with Server(panel_serve("explorer")) as server:
        app = App(browser, server.url).open("?network=karate")
        app.until(lambda: len(app.data("Selected partition: nodes")["x"]) == 34)
        assert app.faults + server.take_faults() == []
    expect(app.page.get_by_role("alert")).to_contain_text("connection to the server is lost")
    app.page.close()


def test_serve_opens_on_its_file_for_this_machine_only(browser, tmp_path):
    nx.write_edgelist(nx.ring_of_cliques(5, 4), tmp_path / "ring.txt", data=False)
    with Server([*SERVE, str(tmp_path / "ring.txt"), "--port", "0", "--no-browser"]) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
        app = App(browser, server.url).open()
        expect(app.page.locator(".network-choice")).to_contain_text("20 nodes, 35 edges")
        app.page.close()
        assert app.faults + server.take_faults() == []


def test_a_saved_run_is_served_behind_a_password(browser, tmp_path):
    result = ps.detect(nx.ring_of_cliques(5, 4), seed=9)
    ps.export(result, tmp_path / "ring.paretoscope")
    (tmp_path / "passwords.json").write_text('{"student": "a long phrase"}')
    (tmp_path / "class.py").write_text(
        "import paretoscope as ps\nfrom paretoscope_explorer.page import serve_page\n"
        f"serve_page(ps.load_run({str(tmp_path / 'ring.paretoscope')!r}))"
    )
    guard = ["--basic-auth", str(tmp_path / "passwords.json"), "--cookie-secret", "only for this test"]
    with Server(panel_serve(str(tmp_path / "class.py"), *guard)) as server:
        app = App(browser, server.url)
        # Panel's login form asks another host for its logo and fonts.
        app.page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.fulfill(body=""))
        app.page.goto(server.url)
        for password in ("a guess", "a long phrase"):
            app.page.locator("[name=username]").fill("student")
            app.page.locator("[name=password]").fill(password)
            app.page.keyboard.press("Enter")
            if password == "a guess":
                expect(app.page.get_by_text("Invalid username or password")).to_be_visible()
                app.page.wait_for_load_state()
                app.faults.clear()
        expect(app.page.locator(".verdict.yes .sentence")).to_have_text(str(result.verdict))
        assert "seed=9" in app.page.url
        app.page.close()
        assert app.faults + server.take_faults() == []


def test_work_stops_with_the_tab(app, server):
    app.page.goto(server.url + "?network=karate&generations=100000&population=500")
    app.until(lambda: app.page.locator(".generation b").inner_text() != "0")
    app.page.close()
    server.wait_until_idle()


@pytest.mark.parametrize(
    ("words", "message"), [(["missing.csv"], "missing.csv"), (["--port", "70000"], "0 to 65535")]
)
def test_bad_arguments_get_a_message(words, message, capsys):
    assert main(["serve", "--no-browser", *words]) == 2
    assert message in capsys.readouterr().err


def test_a_taken_port_gets_a_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "is in use" in capsys.readouterr().err
