"""What a value can be asked to show of itself.

Values lie below the stages that draw and write them, so they call these, and `display` registers the answers.
"""

import sys
from collections.abc import Mapping
from functools import singledispatch
from typing import Any

import pandas as pd


@singledispatch
def summary(value: object) -> str:
    raise NotImplementedError


@singledispatch
def plot(value: object, name: str, pick: Any, marks: Mapping[str, Any]) -> Any:
    raise NotImplementedError


@singledispatch
def node_table(value: object, pick: Any) -> pd.DataFrame:
    raise NotImplementedError


@singledispatch
def to_networkx(value: object, pick: Any) -> Any:
    raise NotImplementedError


class Summarised:
    """Shows in a notebook as a short summary with a picture."""

    def _repr_html_(self) -> str:
        return summary(self)


def in_notebook() -> bool:
    """Whether this process is a Jupyter kernel."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
