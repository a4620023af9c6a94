"""Finished runs, kept so that an interrupted study can resume."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from paretoscope.errors import InputError
from paretoscope.studies.trial import Record, is_whole


class Journal:
    """Records by key: in memory, and in an SQLite file if given one, where each lands whole or not at all."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._records: dict[str, Record] = {}
        self.damaged: set[str] = set()
        """The keys whose records could not be read. They count as missing, so their runs are made again."""

    def find(self, keys: Iterable[str]) -> dict[str, Record]:
        """The records that exist among some keys."""
        keys = list(keys)
        if self.path is not None and self.path.exists():
            with self._connect(self.path) as database:
                for key in set(keys) - self._records.keys():
                    for (text,) in database.execute("SELECT record FROM runs WHERE key = ?", [key]):
                        if (record := _parse(text)) is None:
                            self.damaged.add(key)
                        else:
                            self._records[key] = record
        return {key: self._records[key] for key in keys if key in self._records}

    def add(self, key: str, record: Record) -> None:
        self._records[key] = record
        self.damaged.discard(key)
        if self.path is not None:
            with self._connect(self.path) as database:
                database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", [key, json.dumps(record)])

    def check_writable(self) -> None:
        """Fail before the first run is made, not after it."""
        if self.path is not None:
            with self._connect(self.path) as database:
                database.execute("PRAGMA user_version = 1")

    @staticmethod
    @contextmanager
    def _connect(path: Path) -> Iterator[sqlite3.Connection]:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=60)) as database, database:
                database.text_factory = bytes  # A damaged record need not be UTF-8.
                database.execute("CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, record TEXT)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Runs cannot be kept in {path}: {error}. Choose another folder.") from None


def _parse(text: bytes) -> Record | None:
    try:
        record = json.loads(text)
        return record if is_whole(record) else None
    except (ValueError, TypeError):
        return None
