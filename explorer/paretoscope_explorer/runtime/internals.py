"""A tab's websocket. Bokeh and Panel have no public names for most of this."""

from typing import Any

from bokeh.document import Document
from panel.io.document import _WRITE_BLOCK


def _session(document: Document) -> Any:
    return getattr(document.session_context, "session", None)


def is_connected(document: Document) -> bool:
    return bool(getattr(_session(document), "connection_count", 0))


def is_sending(document: Document) -> bool:
    """Whether an update is still queued. Panel 1.9 can strand one that joins the queue at such a time."""
    return document in _WRITE_BLOCK


def send_at_once(document: Document) -> None:
    """An update is several small writes, and by default TCP holds all but the first back for 40 ms."""
    for connection in getattr(_session(document), "_subscribed_connections", ()):
        if getattr(connection._socket, "ws_connection", None):
            connection._socket.set_nodelay(True)
