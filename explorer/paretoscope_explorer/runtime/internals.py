"""Every private name of Panel and Bokeh that the app uses. One that has gone costs only its optimisation."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from bokeh.document import Document


def _private(owner: object, name: str, default: Any = None) -> Any:
    return getattr(owner, name, default)


def _session(document: Document) -> Any:
    return _private(document.session_context, "session")


def is_connected(document: Document) -> bool:
    """If there is no telling, a tab works until Bokeh discards it."""
    return document.session_context is not None and _private(_session(document), "connection_count") != 0


def is_sending(document: Document) -> bool:
    """Whether an update is still queued. Panel 1.9 can strand one that joins the queue at such a time."""
    return document in _private(sys.modules.get("panel.io.document"), "_WRITE_BLOCK", ())


def as_current(document: Document) -> AbstractContextManager[Any]:
    """Tell Panel whose lock is held, so that it changes models at once and not in a later callback."""
    return _private(sys.modules.get("panel.io.state"), "set_curdoc", nullcontext)(document)


def send_at_once(document: Document) -> None:
    """An update is several small writes, and by default TCP holds all but the first back for 40 ms."""
    for socket in _sockets(document):
        socket.set_nodelay(True)


def disconnect(document: Document) -> None:
    """Bokeh leaves open pages connected when its server stops."""
    for socket in _sockets(document):
        socket.close()


def _sockets(document: Document) -> list[Any]:
    connections = _private(_session(document), "_subscribed_connections", ())
    return [socket for each in connections if _private(socket := _private(each, "_socket"), "ws_connection")]
