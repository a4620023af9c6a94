"""Everything that decides the outcome of a run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any

from paretoscope.errors import InputError
from paretoscope.network.limits import LIMITS
from paretoscope.objectives.table import OBJECTIVES, Objective, ObjectiveFunction, find_objective

AnyObjective = str | Objective | ObjectiveFunction
Objectives = str | Iterable[AnyObjective]
"""Keys, names, codes such as "O8", or functions. In one text, commas part them."""

DEFAULT_OBJECTIVES = ("modularity", "internal_density")
MAX_POPULATION = 2_000
MAX_GENERATIONS = 100_000
MAX_NULLS = 100


@dataclass(frozen=True)
class Switch:
    """One way in which the presets differ."""

    name: str
    options: dict[str, str]
    """Each value with its description: that of `best` first, then that of `paper`."""


SWITCHES = {
    "combine": Switch("Combining communities", {"mean": "Mean, weighted by size", "sum": "Sum"}),
    "sampling": Switch("Random partitions", {"multiscale": "At many scales", "locus": "Locus genotypes"}),
    "operators": Switch("Search", {"guided": "Guided operators", "locus": "Locus genes"}),
    "null_model": Switch("Kind of random network", {"degrees": "Same degrees", "gnm": "Same size, G(n, m)"}),
    "distance": Switch("Max-Min distance", {"scaled": "Free of units", "raw": "Raw Euclidean"}),
}
PRESETS = {"best": "Best", "paper": "As published"}


@dataclass(frozen=True)
class Settings:
    """Checked settings; make them with `make_settings`."""

    preset: str
    objectives: tuple[Objective, ...]
    seed: int
    population: int | None
    """None lets the operators choose."""
    generations: int | None
    """Exactly this many after the random start. None is 200 for locus genes; guided search settles."""
    nulls: int | None
    """How many null networks Max-Min uses. None chooses by the null model and the network's size."""
    combine: str
    sampling: str
    operators: str
    null_model: str
    distance: str
    n_communities: int | None = field(default=None, repr=False)
    """How many communities the recommended answer must have. None lets the network decide."""

    def options(self) -> dict[str, Any]:
        """The fewest arguments with which `make_settings` gives these settings again."""
        defaults = vars(make_settings(self.preset))
        changed = {name: value for name, value in vars(self).items() if value != defaults[name]}
        if "objectives" in changed:
            changed["objectives"] = tuple(each if each.function else each.key for each in self.objectives)
        return {"preset": self.preset, "seed": self.seed} | changed


def make_settings(
    preset: str = "best",
    *,
    objectives: Objectives = DEFAULT_OBJECTIVES,
    seed: int = 0,
    n_communities: int | None = None,
    population: int | None = None,
    generations: int | None = None,
    nulls: int | None = None,
    combine: str | None = None,
    sampling: str | None = None,
    operators: str | None = None,
    null_model: str | None = None,
    distance: str | None = None,
) -> Settings:
    """Check the options and fill in the preset's side of every switch in `SWITCHES` that is not given."""
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Choose {' or '.join(PRESETS)}.")
    sides = {}
    given = combine, sampling, operators, null_model, distance
    for (key, switch), side in zip(SWITCHES.items(), given, strict=True):
        sides[key] = side or list(switch.options)[list(PRESETS).index(preset)]
        if sides[key] not in switch.options:
            raise InputError(f"{key} must be {' or '.join(switch.options)}, not {sides[key]!r}.")
    return Settings(
        preset,
        _distinct_objectives(objectives.split(",") if isinstance(objectives, str) else objectives),
        _whole_number("seed", seed, 0, 2**53),
        None if population is None else _whole_number("population", population, 2, MAX_POPULATION),
        None if generations is None else _whole_number("generations", generations, 0, MAX_GENERATIONS),
        None if nulls is None else _whole_number("nulls", nulls, 1, MAX_NULLS),
        **sides,
        n_communities=None
        if n_communities is None
        else _whole_number("n_communities", n_communities, 1, LIMITS["nodes"]),
    )


def settings_from(arguments: Mapping[str, Any]) -> Settings:
    """`make_settings` on those of a function's or a command's arguments that are settings."""
    names = (each.name for each in fields(Settings))
    return make_settings(**{name: arguments[name] for name in names if name in arguments})


def _distinct_objectives(wanted: Iterable[AnyObjective]) -> tuple[Objective, ...]:
    objectives = tuple(find_objective(each) for each in wanted)
    if not 1 <= len(objectives) <= len(OBJECTIVES):
        raise InputError(f"Choose 1 to {len(OBJECTIVES)} objectives, not {len(objectives)}.")
    keys = [objective.key for objective in objectives]
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(f"The objective {key!r} is chosen twice. Choose different objectives.")
    return objectives


def _whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(f"{name} must be a whole number from {lowest} to {highest:,}, not {value!r}.")
    return int(value)
