"""The algorithms that a study can run, under one interface."""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

from paretoscope.choosing.picks import PICKS
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.objectives.table import COMMUNITY_FITNESS, OBJECTIVES
from paretoscope.partitions import peers
from paretoscope.search.locus import LocusOperators
from paretoscope.settings import (
    DEFAULT_OBJECTIVES,
    PRESETS,
    SWITCHES,
    AnyObjective,
    Objectives,
    Settings,
    settings_from,
)
from paretoscope.studies import solvers

Solver = Callable[[Network, int], Iterator[solvers.Step]]


@dataclass(frozen=True)
class Contestant:
    """An algorithm with its budget. Make one with `contestant`, `nsga_net`, `gacd` or `moga_net`."""

    name: str
    budget: str
    """How much work a run does, in words."""
    solve: Solver
    identity: str
    """Changes whenever the results might, so that a study never resumes with another algorithm's runs."""
    seconds: Callable[[Network], float] | None = None
    """A rough guess at the time of one run on one core."""
    deterministic: bool = False
    """The seed makes no difference, so one run on a network stands for all."""
    rehearse: Solver | None = None
    """Run once in each process on a tiny network, so that no run's time includes loading code."""


def nsga_net(
    objectives: Objectives = DEFAULT_OBJECTIVES,
    preset: str = "best",
    *,
    pick: str | None = None,
    n_communities: int | None = None,
    name: str | None = None,
    population: int | None = None,
    generations: int | None = None,
    nulls: int | None = None,
    combine: str | None = None,
    sampling: str | None = None,
    operators: str | None = None,
    null_model: str | None = None,
    distance: str | None = None,
) -> Contestant:
    """NSGA-Net, with the options of `detect`. The pick is Max-Min as published, else the recommended."""
    settings = settings_from(locals())
    usual = "max-min" if preset == "paper" else "recommended"
    if (pick := pick or usual) not in PICKS:
        raise InputError(f"There is no pick {pick!r}. Choose from {', '.join(PICKS)}.")
    remarks = ["as published"] * (preset == "paper") + [PICKS[pick]] * (pick != usual)
    return _evolutionary(name or _name(f"NSGA-Net {_codes(settings)}", remarks, settings), settings, pick)


def gacd(
    objective: AnyObjective = "modularity",
    preset: str = "paper",
    *,
    name: str | None = None,
    population: int | None = None,
    generations: int | None = None,
    nulls: int | None = None,
    combine: str | None = None,
    sampling: str | None = None,
    operators: str | None = None,
    null_model: str | None = None,
    distance: str | None = None,
) -> Contestant:
    """GACD (Shi et al. 2010): the locus genetic algorithm on one objective. Preset `best` guides it."""
    settings = settings_from(locals() | {"objectives": [objective]})
    remarks = ["guided"] * (preset == "best")
    return _evolutionary(name or _name(f"GACD {_codes(settings)}", remarks, settings), settings, None)


def moga_net(
    preset: str = "paper",
    *,
    name: str | None = None,
    population: int | None = None,
    generations: int | None = None,
    nulls: int | None = None,
    combine: str | None = None,
    sampling: str | None = None,
    operators: str | None = None,
    null_model: str | None = None,
    distance: str | None = None,
) -> Contestant:
    """MOGA-Net (Pizzuti 2009): community score and community fitness, with the Max-Min pick."""
    settings = settings_from(locals() | {"objectives": ["community_score", COMMUNITY_FITNESS]})
    return _evolutionary(
        name or _name("MOGA-Net", ["guided"] * (preset == "best"), settings), settings, "max-min"
    )


def _codes(settings: Settings) -> str:
    return "+".join(objective.code or objective.key for objective in settings.objectives)


def _name(stem: str, remarks: list[str], settings: Settings) -> str:
    changed = [f"{key} {value}" for key, value in settings.options().items() if key in _OPTIONS]
    return f"{stem} ({', '.join(remarks + changed)})" if remarks or changed else stem


def _evolutionary(name: str, settings: Settings, pick: str | None) -> Contestant:
    locus = settings.operators == "locus"
    population = settings.population or (LocusOperators.population if locus else None)
    generations = (
        LocusOperators.generations if locus and settings.generations is None else settings.generations
    )
    budget = [
        SWITCHES["operators"].options[settings.operators],
        f"population {population:,}" if population else "",
        "until the front settles" if generations is None else f"{generations:,} generations",
        *([f"{PICKS[pick]} pick"] if pick else []),
    ]
    searches = 1 + (settings.nulls or 1) * (pick == "max-min" and locus)
    individuals = (population or 20) * (1 + (10 if generations is None else generations)) * searches
    functions = [objective.function for objective in settings.objectives if objective.function]
    described = replace(
        settings, objectives=tuple(replace(each, function=None) for each in settings.objectives)
    )
    rehearsal = partial(solvers.evolve, replace(settings, population=4, generations=1), pick)
    return Contestant(
        name,
        ", ".join(filter(None, budget)),
        partial(solvers.evolve, settings, pick),
        _identity(repr(described), pick, *map(_fingerprint, functions), *_revision(settings, pick)),
        partial(_power_law, (individuals * (3e-9 if locus else 6e-8), 0, 1)),
        rehearse=None if functions else rehearsal,
    )


def _revision(settings: Settings, pick: str | None) -> tuple[object, ...]:
    """Marks the runs that the first release answered otherwise, so that a study makes just those again."""
    as_published = settings.null_model == "gnm" and settings.distance == "raw"
    revised = pick == "recommended" or (pick == "max-min" and not as_published)
    revised |= settings.operators == "guided" and OBJECTIVES["modularity"] in settings.objectives
    revised |= any(each.key in ("internal_density", "description_length") for each in settings.objectives)
    return (3, settings.n_communities) if revised else ()


def _power_law(cost: tuple[float, ...], network: Network) -> float:
    factor, node_power, edge_power = cost
    return factor * network.n_linked**node_power * network.n_edges**edge_power


def _identity(*parts: object) -> str:
    return repr((version("paretoscope"), *parts))


def _fingerprint(function: Callable[..., Any]) -> str:
    """A digest of a function's code, and of what it was given or closes over."""
    import cloudpickle

    try:
        digest = hashlib.sha256(cloudpickle.dumps(function))
    except Exception as error:
        raise InputError(f"{function!r} cannot be sent to a worker process: {error}") from None
    # A function of an importable module is pickled by name alone, so edits there must be seen some other way.
    module = inspect.getmodule(function.func if isinstance(function, partial) else function)
    if module is not None and module.__name__ != "__main__":
        with suppress(OSError, TypeError):
            digest.update(inspect.getsource(module).encode())
    return digest.hexdigest()


def _fixed(name: str, budget: str, solve: Solver, *cost: float, deterministic: bool = False) -> Contestant:
    identity = _identity(name, version("igraph"))
    return Contestant(name, budget, solve, identity, partial(_power_law, cost), deterministic, solve)


def _once(function: Callable[[Network, int], Any]) -> Solver:
    return partial(solvers.call, function)


# The costs are seconds = factor x nodes^a x edges^b, fitted to LFR networks.
CONTESTANTS: dict[str, Callable[..., Contestant]] = {
    "nsga-net": nsga_net,
    "gacd": gacd,
    "moga-net": moga_net,
    "info": partial(_fixed, "INFO", "Annealing at each number of modules", solvers.info, 1e-5, 1, 0.5),
    "girvan-newman": partial(
        _fixed,
        "Girvan-Newman",
        "Every edge removed",
        _once(solvers.girvan_newman),
        1e-8,
        1,
        2,
        deterministic=True,
    ),
    "gn-fast": partial(
        _fixed, "GN Fast", "Every merge made", _once(solvers.gn_fast), 3e-9, 1, 1, deterministic=True
    ),
    "leiden": partial(_fixed, "Leiden", "Modularity, two iterations", _once(peers.leiden), 2e-6, 0, 1),
    "infomap": partial(_fixed, "Infomap", "Two levels, one trial", _once(peers.infomap), 1e-5, 0, 1),
}
DEFAULT_CONTESTANTS = ("nsga-net", "leiden", "infomap", "gn-fast")
_OPTIONS = ("n_communities", "population", "generations", "nulls", *SWITCHES)


def contestant(
    wanted: str | Contestant | Callable[[Network, int], Any], name: str | None = None
) -> Contestant:
    """A contestant from a plain `function(network, seed)`, or from text such as "nsga-net:paper:O10+O11"."""
    if isinstance(wanted, Contestant):
        found = wanted
    elif callable(wanted):
        found = _from_function(wanted)
    else:
        found = _from_text(str(wanted))
    return found if name is None else replace(found, name=name)


def _from_function(function: Callable[[Network, int], Any]) -> Contestant:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    try:
        inspect.signature(function).bind("network", "seed")
    except TypeError:
        raise InputError(f"The contestant {name} must take two arguments: a network and a seed.") from None
    return Contestant(name, "The function's own", _once(function), _identity(_fingerprint(function)))


def _from_text(text: str) -> Contestant:
    kind, *words = (word.strip().lower() for word in text.split(":"))
    kind = re.sub("[ _]", "-", kind)
    if kind not in CONTESTANTS:
        raise InputError(f"There is no contestant {text!r}. Choose from {', '.join(CONTESTANTS)}.")
    takes = inspect.signature(CONTESTANTS[kind]).parameters
    options: dict[str, Any] = {}
    for word in words:
        key, equals, value = word.replace("-", "_").partition("=")
        if word in PRESETS and "preset" in takes:
            options["preset"] = word
        elif word in PICKS and "pick" in takes:
            options["pick"] = word
        elif equals and key in _OPTIONS and key in takes:
            options[key] = int(value) if value.isdecimal() else value
        elif not equals and "objectives" in takes:
            options["objectives"] = re.split("[+,]", word)
        elif not equals and "objective" in takes:
            options["objective"] = word
        else:
            raise InputError(f"The contestant {kind} has no option {word!r}.")
    return CONTESTANTS[kind](**options)
