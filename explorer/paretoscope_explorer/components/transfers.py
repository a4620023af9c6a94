"""Files to and from the browser. Only names and bytes cross: the browser cannot name a path on the server."""

import base64
import io
from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent

from paretoscope.errors import InputError
from paretoscope.network.limits import check_limit
from paretoscope.reading import Upload
from paretoscope_explorer.assets import asset


class FilePicker(JSComponent):
    """A button that uploads files up to the size limit.

    If `droppable`, it also takes files that are dropped anywhere on the page.
    """

    label = param.String()
    hint = param.String()
    multiple = param.Boolean(False)
    droppable = param.Boolean(False)
    piece_bytes = param.Integer(3 << 20)
    """In Base64, well below the 20 MiB that the server takes in one message."""

    _esm = asset("scripts/upload.js")

    def __init__(
        self, on_files: Callable[[list[Upload]], object], on_error: Callable[[str], object], **values: Any
    ) -> None:
        super().__init__(margin=0, **values)
        self._on_files, self._complain = on_files, on_error
        self._expect([])
        self.on_msg(lambda event: self._hear(event.data))

    def _expect(self, files: list[tuple[str, int]]) -> None:
        self._files, self._received = files, io.BytesIO()

    def _hear(self, message: Any) -> None:
        try:
            self._take(message)
        except InputError as error:
            self._expect([])
            self._complain(str(error))
        self._send_msg({"batch": message["batch"], "more": bool(self._files)})

    def _take(self, message: dict[str, Any]) -> None:
        if "unreadable" in message:
            raise InputError("The browser could not read that. Choose a file, and not a folder.")
        if "files" in message:
            self._expect([(str(file["name"]), int(file["size"])) for file in message["files"]])
        elif self._files:
            self._received.write(base64.b64decode(message["piece"]))
        total = sum(size for _, size in self._files)
        check_limit(total, "bytes")
        if self._files and self._received.tell() >= total:
            self._received.seek(0)
            uploads = [Upload(name, self._received.read(size)) for name, size in self._files]
            self._expect([])
            self._on_files(uploads)


class Downloads(JSComponent):
    """Shows nothing, but must be somewhere in the page."""

    _esm = asset("scripts/download.js")

    def __init__(self) -> None:
        super().__init__(margin=0, width=0, height=0)

    def send(self, name: str, data: bytes) -> None:
        """Make the browser save a file. `writing.names.file_stem` makes a safe name of any text."""
        self._send_msg({"name": name, "data": data})
