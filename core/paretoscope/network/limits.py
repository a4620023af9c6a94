"""How large an input may be, so that reading it fits a laptop with 16 GB.

Readers check before they allocate, so that a refusal is quick and cheap.
"""

from paretoscope.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,  # Of an upload, an archive or a saved run, after decompression.
    "bytes of text": 500_000_000,  # Or of a Parquet table, once decoded.
    "characters in a line": 10_000_000,
    "nodes": 5_000_000,
    "rows": 25_000_000,  # Lines or edges: room for ten million edges listed in both directions.
    "cells": 80_000_000,
    "spreadsheet cells": 30_000_000,
    "attribute values": 30_000_000,  # Nodes or edges times their attributes, with gaps and defaults.
    "JSON objects and lists": 5_000_000,
    "columns": 20_000,
    "sections": 1_000,  # Of a Pajek file.
    "levels of nesting": 100,
}


def check_limit(count: int, unit: str) -> None:
    """Refuse an input that has more of something than `LIMITS` allows."""
    if count > LIMITS[unit]:
        raise InputError(f"The input is too large: the limit is {LIMITS[unit]:,} {unit}.")
