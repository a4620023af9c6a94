"""What the name of a measure says about which way is better."""

import re

_COSTS = {"seconds", "time", "runtime", "error", "loss", "cost", "regret", "rmse", "mse", "mae"}
_COSTS |= {"igd", "gd", "ep", "epsilon", "spread", "gspread"}
_GAINS = {"accuracy", "f1", "auc", "reward", "hv", "hypervolume", "ami", "nmi", "ari", "modularity"}
_STATED = re.compile(r"(?s)(.*), (higher|lower) is better")


def words(name: object) -> list[str]:
    """In lower case, as `IndicatorName`, `run_id` and `Time (s)` spell them."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold())


def direction(higher_is_better: bool) -> str:
    return f"{'higher' if higher_is_better else 'lower'} is better"


def stated(name: object) -> tuple[str, bool | None]:
    """The measure and the direction in a heading such as 'error, lower is better'."""
    found = _STATED.fullmatch(str(name).strip())
    return (found[1], found[2] == "higher") if found else (str(name).strip(), None)


def usually_higher(name: object) -> bool | None:
    """Whether higher is better, if the name tells."""
    if (said := stated(name)[1]) is not None:
        return said
    parts = set(words(name))
    cost, gain = bool(parts & _COSTS), bool(parts & _GAINS)
    return None if cost == gain else gain
