"""A comparison as a workbook."""

from collections.abc import Mapping

import pandas as pd

from paretoscope.comparison.files import RANKED_SHEET
from paretoscope.comparison.ranking import Comparison
from paretoscope.writing.tables import SHEET_ROWS, xlsx_bytes


def comparison_bytes(comparison: Comparison, more: Mapping[str, pd.DataFrame] | None = None) -> bytes:
    """The rankings and duels, each with its measure, and the runs from which `compare` makes them again.

    A table of runs that is too long for a sheet is left out, and does not cost the rankings.
    """
    sheets = {
        f"Ranking by {each.aspect}": each.table.reset_index().assign(measure=each.label)
        for each in comparison.aspects
    }
    sheets["Duels"] = comparison.all_duels()
    if len(comparison.runs.rows) < SHEET_ROWS:
        sheets[RANKED_SHEET] = comparison.runs.table()
        sheets |= {name: table for name, table in (more or {}).items() if len(table) < SHEET_ROWS}
    return xlsx_bytes(sheets)
