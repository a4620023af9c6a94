"""The address bar, which holds enough to repeat a demonstration."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from paretoscope.errors import InputError
from paretoscope.settings import SWITCHES, Settings, make_settings
from paretoscope_explorer.state.built_ins import BuiltIn

_WHOLE_NUMBERS = ("seed", "population", "generations", "nulls")


def parse(query: Mapping[str, str]) -> tuple[BuiltIn | None, Settings]:
    """The built-in network that a query names, if any, and its settings."""
    options: dict[str, Any] = {name: query[name] for name in ("preset", *SWITCHES) if name in query}
    options |= {name: _number(int, name, query[name]) for name in _WHOLE_NUMBERS if name in query}
    if "communities" in query:
        options["n_communities"] = _number(int, "communities", query["communities"])
    if "pair" in query:
        options["objectives"] = query["pair"]
    settings = make_settings(**options)
    if "pair" in query and len(settings.objectives) != 2:
        raise InputError(f"A pair is two objectives, not {len(settings.objectives)}.")
    if "network" not in query:
        return None, settings
    kinds = {"nodes": int, "mixing": float}
    shape = {name: _number(kind, name, query[name]) for name, kind in kinds.items() if name in query}
    return BuiltIn(query["network"], **shape), settings


def query_for(built_in: BuiltIn | None, settings: Settings, dark: bool = False, lesson: str = "") -> str:
    fields: dict[str, object] = {}
    if built_in is not None:
        fields["network"] = built_in.key
        if built_in.key == "lfr":
            fields |= {"nodes": built_in.nodes, "mixing": built_in.mixing}
    fields["pair"] = ",".join(objective.key for objective in settings.objectives[:2])
    options = settings.options().items()
    fields |= {name.removeprefix("n_"): value for name, value in options if name != "objectives"}
    fields |= {name: value for name, value in (("lesson", lesson), ("theme", dark and "dark")) if value}
    return "?" + urlencode(fields, safe=",")


def _number(kind: type, name: str, text: str) -> Any:
    try:
        return kind(text)
    except ValueError:
        raise InputError(f"{name} must be a {'whole ' if kind is int else ''}number, not {text!r}.") from None
