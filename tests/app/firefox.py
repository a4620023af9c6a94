"""A stock Firefox, driven through Marionette, its own WebDriver protocol. Playwright needs a patched one."""

import json
import re
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from itertools import takewhile

from tests.app.driving import PATIENCE

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_FIND = """
const [selector, text] = arguments
const within = (root) => [...root.querySelectorAll("*")].flatMap(
  (each) => [each, ...(each.shadowRoot ? within(each.shadowRoot) : [])])
const found = within(document).filter((each) => each.matches(selector)).find(
  (each) => each.textContent.includes(text) && (each.checkVisibility() || each.type == "file"))
"""


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.1)
    return outcome


class Firefox:
    def __init__(self, stream, log):
        self._stream, self._log = stream, log
        self._receive()
        self.command("NewSession")

    def _receive(self):
        length = b"".join(takewhile(bytes.isdigit, iter(lambda: self._stream.read(1), b"")))
        return json.loads(self._stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error["message"]
        return result

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)["value"]

    def find(self, selector, text=""):
        """Wait for a visible element, in any shadow root."""
        return until(lambda: self.run(_FIND + "return found", selector, text), f"{selector} {text}")[_ELEMENT]

    def has(self, selector, text):
        return self.run(_FIND + "return Boolean(found)", selector, text)

    def click(self, selector, text=""):
        self.command("ElementClick", id=self.find(selector, text))

    def type(self, selector, keys):
        self.command("ElementSendKeys", id=self.find(selector), text=str(keys))

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.command("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    @property
    def faults(self):
        """The pages' uncaught errors, and what they logged as errors."""
        pattern = r"(?m)^(?:JavaScript error: (?:http|file|blob|data)|console\.error: .*\[bokeh).*"
        return re.findall(pattern, self._log.read_text(errors="replace"))


@contextmanager
def firefox(program, folder):
    """With a new profile in this folder, which also receives the downloads."""
    (profile := folder / "profile").mkdir()
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "devtools.console.stdout.content": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    log, port = folder / "firefox.log", profile / "MarionetteActivePort"
    with ExitStack() as stack:
        output = stack.enter_context(log.open("wb"))
        stack.callback(stack.enter_context(subprocess.Popen(command, stdout=output, stderr=output)).kill)
        address = "127.0.0.1", int(until(lambda: port.exists() and port.read_text(), "Firefox to start"))
        connection = stack.enter_context(socket.create_connection(address, PATIENCE))
        browser = Firefox(stack.enter_context(connection.makefile("rwb")), log)
        browser.command("SetWindowRect", width=1440, height=980)
        yield browser
