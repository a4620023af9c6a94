"""Finished runs, kept so that an interrupted study can resume."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from paretoscope.errors import InputError

Record = dict[str, Any]


class Journal:
    """Records by key: in memory, and in an SQLite file if given one, where each lands whole or not at all."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._records: dict[str, Record] = {}

    def find(self, keys: Iterable[str]) -> dict[str, Record]:
        """The records that exist among some keys."""
        keys = list(keys)
        if self.path is not None and self.path.exists():
            with self._connect(self.path) as database:
                for key in set(keys) - self._records.keys():
                    for (text,) in database.execute("SELECT record FROM runs WHERE key = ?", [key]):
                        self._records[key] = json.loads(text)
        return {key: self._records[key] for key in keys if key in self._records}

    def add(self, key: str, record: Record) -> None:
        self._records[key] = record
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
                database.execute("CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, record TEXT)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Runs cannot be kept in {path}: {error}. Choose another folder.") from None
