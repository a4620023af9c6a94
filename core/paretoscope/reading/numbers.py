"""Numbers as people write them: decimal commas, thousands marks, per cent and currency signs."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from paretoscope.arrays import Floats, Integers
from paretoscope.errors import InputError, Reading
from paretoscope.reading.grid import Cells, filled, mask, matches

PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_ORNAMENT = "[ \u00a0\u202f\u2009'’$€£¥%]"
_LOOSE = re.compile(r"[-+−]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")
_GROUPED = {
    ",": r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?",
    ".": r"[-+]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]*)?",
}
_MARKS = {".": "point", ",": "comma"}
_EITHER_WAY = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"


def is_number(text: str) -> bool:
    """Whether text could be a number in any of the accepted spellings."""
    return bool(_LOOSE.fullmatch(re.sub(_ORNAMENT, "", text)))


def shown(text: object) -> str:
    """Users' text, quoted and kept short, for a message."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def parse_numbers(
    cells: Cells, place: Callable[[int], str], decimal: str | None = None, delimiter: str | None = None
) -> Floats:
    """Finite numbers, and NaN for empty cells. `place` names a cell for the message about anything else."""
    values = numbers_or_gaps(cells, place, decimal, delimiter)
    if (wrong := np.isnan(values) & filled(cells)).any():
        first = int(wrong.argmax())
        raise InputError(f"In {place(first)}, {shown(cells[first])} is not a finite number.")
    return values


def numbers_or_gaps(
    cells: Cells, place: Callable[[int], str], decimal: str | None, delimiter: str | None
) -> Floats:
    """NaN for every cell that is no finite number."""
    present = filled(cells)
    text = pc.if_else(present, cells, "0")
    # Semicolons hint at a language in which 1.234 is a whole number.
    values = None if decimal == "," or delimiter == ";" else _cast(text)
    if values is None:
        percent = mask(pc.ends_with(text, "%"))
        text = pc.replace_substring(pc.replace_substring_regex(text, _ORNAMENT, ""), "−", "-")
        decimal = decimal or _decimal_mark(text, place, delimiter)
        thousands = "." if decimal == "," else ","
        text = pc.if_else(matches(text, _GROUPED[thousands]), pc.replace_substring(text, thousands, ""), text)
        text = pc.replace_substring(text, decimal, ".")
        values = pc.if_else(matches(text, PLAIN), text, "nan").cast(pa.float64()).to_numpy()
        values = np.where(percent, values / 100, values)
    return np.where(present & np.isfinite(values), values, np.nan)


def whole_numbers(cells: Cells, place: Callable[[int], str]) -> Integers:
    """Numbers that count something, such as nodes."""
    valid = mask(pc.and_(pc.ascii_is_decimal(cells), pc.less(pc.binary_length(cells), 19)))
    if not valid.all():
        first = int(valid.argmin())
        raise InputError(f"In {place(first)}, a whole number is expected, not {shown(cells[first])}.")
    return cells.cast(pa.int64()).to_numpy()


def _cast(text: Cells) -> Floats | None:
    try:
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def _decimal_mark(text: Cells, place: Callable[[int], str], delimiter: str | None) -> str:
    """The decimal mark that a column as a whole shows."""
    unclear = matches(text, _EITHER_WAY)
    clear = text.filter(~unclear)
    if matches(clear, r"[^,]*,[0-9]+(?:[eE].*)?").any() or matches(clear, _GROUPED["."]).any():
        return ","
    if not unclear.any() or matches(clear, r".*[.,].*").any():
        return "."
    first = int(unclear.argmax())
    example = text[first].as_py()
    if "." in example and delimiter != ";":
        return "."
    if "," in example and delimiter == ";" and unclear.all():
        return ","
    raise InputError(
        f"In {place(first)}, {example} could be a whole number with a thousands mark or have three decimals.",
        [Reading(f"The decimal mark is a {name}", {"decimal": mark}) for mark, name in _MARKS.items()],
    )
