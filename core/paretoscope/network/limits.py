"""How large an input may be. Readers check before they allocate, so that a refusal is quick and cheap."""

from paretoscope.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,  # After decompression.
    "nodes": 5_000_000,
    "rows": 25_000_000,  # Lines or edges: room for ten million edges listed in both directions.
    "cells": 150_000_000,
    "spreadsheet cells": 30_000_000,
    "columns": 20_000,
    "sections": 1_000,  # Of a Pajek file.
    "levels of nesting": 100,
}


def check_limit(count: int, unit: str) -> None:
    """Refuse an input that has more of something than `LIMITS` allows."""
    if count > LIMITS[unit]:
        raise InputError(f"The input is too large: the limit is {LIMITS[unit]:,} {unit}.")
