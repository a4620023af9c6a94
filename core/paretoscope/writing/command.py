"""The command line that repeats a run."""

import math
import shlex

from paretoscope.errors import Options
from paretoscope.reading.options import DELIMITERS
from paretoscope.writing.names import file_stem
from paretoscope.writing.view import View


def repeat_command(view: View) -> str:
    """A network that came from no file is named as its GraphML export, which gives the same run."""
    origin, result = view.network.origin, view.result
    file = origin.file or f"{file_stem(view.network.name)}.graphml"
    words = ["paretoscope", "detect", f"./{file}" if file.startswith("-") else file]
    options = {**(origin.options if origin.file else {}), **result.settings.options()}
    if "objectives" in options:
        options["objectives"] = ",".join(objective.key for objective in result.settings.objectives)
    if (pick := _selected_pick(view)) not in (None, "recommended"):
        options["pick"] = pick
    return f"{shlex.join(words)} {as_flags(options)}".rstrip()


def command_caveat(view: View) -> str:
    """How what the command gives would differ from the view, if it would."""
    if math.isnan(view.result.recommendation.solution.stability):
        return "This run was made by an earlier release. Today’s search may answer differently."
    if _selected_pick(view) is None:
        return (
            "No command gives the partition selected here, which is not on this run’s last front. "
            "This one gives the recommended answer; a saved run keeps the selection."
        )
    return ""


def _selected_pick(view: View) -> str | None:
    return next((key for key, each in view.named.items() if each.id == view.selected.id), None)


def as_flags(options: Options) -> str:
    """Keyword options as they are typed on the command line."""
    options, words = dict(options), []
    if "delimiter" in options:
        names = {mark: name for name, mark in DELIMITERS.items()}
        options["delimiter"] = names.get(options["delimiter"], options["delimiter"])
    for name, value in options.items():
        flag = name.removeprefix("n_").replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, tuple | list):
            words += [f"--{flag}", *map(str, value)]
        else:
            words += [f"--{flag}={value}"] if str(value).startswith("-") else [f"--{flag}", str(value)]
    return shlex.join(words)
