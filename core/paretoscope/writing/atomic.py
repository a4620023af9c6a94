"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from paretoscope.errors import InputError

PathLike = str | os.PathLike[str]


def check_target(path: PathLike, inputs: Iterable[PathLike] = ()) -> Path:
    """The real path to write to. Call it before long work, so that a bad path costs no time."""
    target = Path(path).expanduser()
    try:
        if target.exists() and any(Path(each).exists() and target.samefile(each) for each in inputs):
            raise InputError(f"{path} is an input of this run. Choose another name for the output.")
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a plain file.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    target = Path(os.path.realpath(target))  # A link keeps pointing at the new content.
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder does not exist.")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise InputError(f"Cannot write {path}: permission denied.")
    return target


def write_atomically(path: PathLike, data: bytes, inputs: Iterable[PathLike] = ()) -> None:
    """Write beside the target and rename, so that a failure leaves what was there. Spares `inputs`."""
    target = check_target(path, inputs)
    draft = target.with_name(f".paretoscope-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):  # On a read-only disk even a missing file cannot be removed.
            draft.unlink()
