"""From a path or an upload to plain bytes, and from bytes to text."""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from paretoscope.errors import InputError
from paretoscope.network.limits import LIMITS, check_limit
from paretoscope.reading.options import Upload

RUN_DOCUMENT = "paretoscope.json"
"""The member that marks a zip archive as a saved run."""
DAMAGE = (
    *(OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
    RuntimeError,  # zipfile, for a password or an unknown method.
    ValueError,  # zipfile, for a name that is no text or an offset before the start.
)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_NOT_DATA = re.compile(r"(^|/)(\.[^/]|__macosx|readme|licen[cs]e|meta\.|ent\.)|\.(html?|md|pdf)$", re.I)
_NODE_TABLE = re.compile("node|label|attribute|vertex|vertices|group|communit", re.I)
_GRAPH_SUFFIX = re.compile(r"(^|/)out\.|edge|\.(gml|graphml|gexf|net|paj|mtx|sif|cyjs)$", re.I)


def load(source: str | os.PathLike[str] | Upload) -> Upload:
    """The bytes of a file as they are stored."""
    if isinstance(source, Upload):
        check_limit(len(source.data), "bytes")
        return Upload(re.split(r"[/\\]", source.name)[-1], bytes(source.data))
    path = Path(source).expanduser()
    try:
        check_limit(path.stat().st_size, "bytes")
        with path.open("rb") as stream:
            # A pipe has no size to check beforehand.
            data = stream.read() if path.is_file() else stream.read(LIMITS["bytes"] + 1)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    check_limit(len(data), "bytes")
    return Upload(path.name, data)


def unpack(file: Upload) -> Upload:
    """The file inside any compression or archive."""
    return unpack_with_nodes(file)[0]


def unpack_with_nodes(file: Upload) -> list[Upload]:
    """As `unpack`, and then a node table that an archive holds beside it."""
    try:
        for magic, opener in _COMPRESSIONS.items():
            if re.match(magic, file.data):
                name = re.sub(r"\.(t?gz|gzip|bz2|xz)$", "", file.name, flags=re.I)
                file = Upload(name, _inflate(opener, io.BytesIO(file.data)))
                break
        if file.data[257:262] == b"ustar" and file.data[262:263] in b"\0 " and b"\0" in file.data[:257]:
            return _from_tar(file.data)
        if is_zip(file.data):
            return _from_zip(file)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"The compressed file is damaged or cut short ({error}).") from None
    return [file]


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def open_zip(data: bytes) -> zipfile.ZipFile:
    """An archive whose members fit the size limit. zipfile never reads past a member's declared size."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_limit(sum(member.file_size for member in archive.infolist()), "bytes")
    return archive


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Text with plain line ends, and its encoding: a byte-order mark's, else UTF-8, else Windows-1252."""
    check_limit(len(data), "bytes of text")
    problem = "This is not a text file, or its encoding is an unusual one that must be set."
    for name in [encoding] if encoding else [json.detect_encoding(data), "windows-1252"]:
        try:
            text = data.decode(name)
        except (LookupError, UnicodeError) as error:
            problem = f"Cannot read the file as {name}: {error}." if encoding else problem
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a"), name
    raise InputError(problem)


def _inflate(opener: Callable[[IO[bytes]], Any], packed: IO[bytes]) -> bytes:
    # The first pass keeps nothing, so a bomb is refused without taking memory.
    size, stream = 0, opener(packed)
    while chunk := stream.read(1 << 22):
        size += len(chunk)
        check_limit(size, "bytes")
    packed.seek(0)
    return opener(packed).read(size)


def _from_zip(file: Upload) -> list[Upload]:
    archive = open_zip(file.data)
    names = [member.filename for member in archive.infolist() if not member.filename.endswith("/")]
    if "xl/workbook.xml" in names:
        return [file]
    if "content.xml" in names or "xl/workbook.bin" in names:
        raise InputError("This kind of spreadsheet is not read. Save it as xlsx or CSV.")
    if RUN_DOCUMENT in names:
        raise InputError("This is a saved run. Open it in the explorer, or with paretoscope.load_run.")
    return [Upload(PurePosixPath(name).name, archive.read(name)) for name in _wanted_members(names)]


def _from_tar(data: bytes) -> list[Upload]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        members = {member.name: member for member in archive if member.isfile()}
    return [
        Upload(PurePosixPath(name).name, data[members[name].offset_data :][: members[name].size])
        for name in _wanted_members(members)
    ]


def _wanted_members(names: Iterable[str]) -> list[str]:
    names = [name for name in names if not _NOT_DATA.search(name)]
    tables = [name for name in names if is_node_table_name(PurePosixPath(name).name)]
    others = [name for name in names if name not in tables]
    likely = [name for name in others if _GRAPH_SUFFIX.search(name)] or others or names
    if len(likely) != 1:
        listed = ", ".join(likely[:8]) or "no data file"
        raise InputError(f"The archive holds {listed}. Unpack it and open the one file with the network.")
    return likely + (tables if others and len(tables) == 1 else [])


def is_node_table_name(name: str) -> bool:
    return bool(_NODE_TABLE.search(name)) and not _GRAPH_SUFFIX.search(name)
