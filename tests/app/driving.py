"""A real server and a real browser, for the tests and the benchmarks."""

import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
SERVE = [sys.executable, "-c", "from paretoscope_explorer.cli import main; raise SystemExit(main())", "serve"]
PATIENCE = 120
"""Seconds. A first start compiles."""
LOCATE = """([name, x, y]) => {
    const view = Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name(name))
    const corner = view.canvas_view.el.getBoundingClientRect()
    const {x_scale, y_scale} = view.frame
    return [corner.left + x_scale.compute(x), corner.top + y_scale.compute(y)]
}"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def panel_serve(script, *arguments):
    """The command that serves a script with Panel's own server, on a free port of this machine."""
    port = free_port()
    where = ["--address", "127.0.0.1", "--port", str(port), "--allow-websocket-origin", f"127.0.0.1:{port}"]
    return [sys.executable, "-m", "panel", "serve", script, *where, *arguments]


class Server:
    """A server process on a free port of this machine, with everything that it prints."""

    def __init__(self, command=(*SERVE, "--port", "0", "--no-browser"), announces=r" at:? (http://\S+)"):
        self.process = subprocess.Popen(
            command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self._announces = announces
        self.log = []
        self.url = None
        self._heard = threading.Event()
        threading.Thread(target=self._listen, daemon=True).start()
        if not self._heard.wait(PATIENCE) or self.url is None:
            self.stop()
            raise RuntimeError("The server did not start:\n" + "".join(self.log))

    def _listen(self):
        with self.process.stdout as lines:
            for line in lines:
                self.log.append(line)
                if self.url is None and (found := re.search(self._announces, line)):
                    self.url = found[1].replace("//localhost", "//127.0.0.1")
                    self._heard.set()
        self._heard.set()

    def take_faults(self):
        """The log since the last call, if it holds a traceback or an error."""
        lines, self.log = self.log, []
        return (
            ["".join(lines)]
            if any(re.search(r"Traceback|ERROR|Error|Warning", line) for line in lines)
            else []
        )

    def cpu_seconds(self):
        """Used so far by the server and its worker processes."""
        server = psutil.Process(self.process.pid)
        total = sum(server.cpu_times()[:4])
        for child in server.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                total += sum(child.cpu_times()[:2])
        return total

    def wait_until_idle(self):
        """Return the seconds until the start of the first half second in which the server all but rests."""
        start = time.monotonic()
        while time.monotonic() < start + PATIENCE:
            waited, before = time.monotonic() - start, self.cpu_seconds()
            time.sleep(0.5)
            if self.cpu_seconds() - before < 0.03:
                return waited
        raise AssertionError("The server never came to rest.")

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


@contextmanager
def chromium():
    """The Chromium on the PATH, or else Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, names)), None)
        )
        yield browser
        browser.close()


class App:
    """One browser tab on the explorer. `faults` collects console errors and requests to other hosts."""

    def __init__(self, browser, url, size=(1440, 900), **options):
        self.url = url
        self.faults = []
        self.page = page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=30_000)
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", self._check_request)

    def _check_request(self, request):
        parts = urlsplit(request.url)
        if parts.scheme not in ("data", "blob") and parts.netloc != urlsplit(self.url).netloc:
            self.faults.append(f"Outside request: {request.url}")

    def open(self, query=""):
        """Load the page and wait for the first verdict."""
        assert self.page.goto(self.url + query).ok, "The server could not make the page."
        self.page.locator(".verdict.yes, .verdict.no").wait_for()
        return self

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def upload(self, path):
        self.page.locator("input[type=file]").first.set_input_files(path)

    def data(self, source):
        """The columns of a named ColumnDataSource, as the browser has them."""
        return self.page.evaluate(
            """name => Object.fromEntries(Object.entries(Bokeh.documents[0].get_model_by_name(name).data)
                .map(([column, values]) => [column, Array.from(values)]))""",
            source,
        )

    def width(self, plot):
        """Of a named plot's drawing area, in pixels, as Bokeh has laid it out."""
        return self.page.evaluate("name => Bokeh.documents[0].get_model_by_name(name).inner_width", plot)

    def until(self, condition, seconds=30):
        """Wait for a function to return something true, and return that."""
        deadline = time.monotonic() + seconds
        while not (outcome := condition()):
            assert time.monotonic() < deadline, "The page never came to the expected state."
            self.page.evaluate("new Promise(requestAnimationFrame)")
        return outcome

    def locate(self, plot, x, y):
        """Where on the screen a point of a named plot is."""
        return self.page.evaluate(LOCATE, [plot, x, y])

    def click(self, plot, x, y):
        self.page.mouse.click(*self.locate(plot, x, y))
