"""Read-only values that tabs have in common, so that a class computes each of them once."""

import threading
from collections.abc import Hashable
from operator import itemgetter
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from paretoscope.network.network import Network
from paretoscope.result import Result
from paretoscope.settings import Settings

VALUES_OF_A_NETWORK = 32
RUN_BYTES = 48 * 2**20
LARGEST_RUN_BYTES = RUN_BYTES // 4
BYTES_OF_AN_EDGE = 50
BYTES_OF_A_RESULT = 2**18
"""Stands for all else that a result holds, and bounds the number of tiny runs."""

_lock = threading.Lock()
_values: WeakKeyDictionary[Network, LRUCache] = WeakKeyDictionary()
_runs: LRUCache = LRUCache(RUN_BYTES, itemgetter(1))


def recall(network: Network, key: Hashable) -> Any:
    with _lock:
        return _values[network].get(key) if network in _values else None


def remember(network: Network, key: Hashable, value: Any) -> Any:
    """Keep a value for no longer than its network lives. It must not refer to the network."""
    with _lock:
        _values.setdefault(network, LRUCache(VALUES_OF_A_NETWORK))[key] = value
    return value


def recall_run(network: Network, settings: Settings) -> Result | None:
    with _lock:
        return _runs.get((network, settings), (None,))[0]


def remember_run(result: Result, history_bytes: int) -> None:
    """This keeps the network alive too, so it is for built-in ones only."""
    size = history_bytes + BYTES_OF_AN_EDGE * result.network.n_edges + BYTES_OF_A_RESULT
    if size <= LARGEST_RUN_BYTES:
        with _lock:
            _runs[result.network, result.settings] = result, size
