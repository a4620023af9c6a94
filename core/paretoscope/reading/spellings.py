"""Names that differ only in how they were typed."""

import unicodedata
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from paretoscope.reading.grid import Cells, mask, matches, text_cells
from paretoscope.reading.numbers import PLAIN, shown
from paretoscope.reading.raw import RawNetwork, number_nodes


def reconcile(raw: RawNetwork) -> RawNetwork:
    """Merge the ids of a table that are the same text, and point out those that may be meant as one."""
    ids = text_cells(map(str, raw.ids))
    if matches(ids, "0|[1-9][0-9]*").all():
        return raw
    # macOS often stores é as e and an accent, which Unicode defines as the same text.
    if (plain := _normalised(ids, "NFC")) is not ids and len(pc.unique(plain)) < len(ids):
        merged, (position,) = number_nodes(plain)
        raw = replace(raw, ids=merged, sources=position[raw.sources], targets=position[raw.targets])
        if raw.attributes is not None:
            raw = replace(raw, attributes=raw.attributes.groupby(position).first())
        ids = text_cells(map(str, merged))
    return raw.noting(*lookalike_notes(ids, "nodes"))


def lookalike_notes(distinct: Cells, what: str) -> list[str]:
    """A note on names that differ only in letter case, spacing, a last point, or the spelling of a number."""
    keys = pc.utf8_rtrim(pc.utf8_lower(_normalised(distinct, "NFKC")), ".")
    keys = pc.replace_substring(keys, " ", "")
    numbers = matches(keys, PLAIN) & mask(pc.less(pc.binary_length(keys), 16))
    if numbers.any():
        values = pc.if_else(numbers, keys, "0").cast("float64").cast("large_string")
        keys = pc.if_else(numbers, values, keys)
    codes = keys.dictionary_encode().indices.to_numpy()
    alike = np.flatnonzero(np.bincount(codes) > 1)
    if not len(alike):
        return []
    sets = (sorted(distinct.take(np.flatnonzero(codes == code)).to_pylist()) for code in alike[:3])
    pairs = ", ".join(" and ".join(map(shown, names[:2])) for names in sets)
    more = f" (as are {len(alike) - 3:,} more such sets)" if len(alike) > 3 else ""
    return [f"{pairs} are kept as different {what}{more}. If they are one, spell them alike."]


def _normalised(cells: Cells, form: str) -> Cells:
    if mask(pc.string_is_ascii(cells)).all():
        return cells
    return text_cells(unicodedata.normalize(form, text) for text in cells.to_pylist())  # type: ignore[arg-type]
