"""The left side of the tab: choosing contestants and networks, or uploading runs."""

from collections.abc import Callable

from paretoscope.drawing.colours import PALETTE
from paretoscope.errors import InputError
from paretoscope.objectives.table import OBJECTIVES
from paretoscope.settings import DEFAULT_OBJECTIVES, PRESETS
from paretoscope.studies.contestants import Contestant, gacd, nsga_net
from paretoscope.studies.study import duration
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.components.transfers import FilePicker
from paretoscope_explorer.views.compare.contest import Contest
from paretoscope_explorer.views.compare.plan import MAX_SEEDS, SWEEP_SIZES

NOTABLE_SECONDS = 120
"""A contestant's time on the loaded network is shown from here on."""
_ALONE = "alone"


def answering(contest: Contest, act: Callable[[str, str], None]) -> Callable[[str], None]:
    """A handler for `name:value` actions. One from a page that has since been redrawn may no longer fit."""

    def handle(action: str) -> None:
        name, _, value = action.partition(":")
        try:
            act(name, value)
        except InputError as error:
            contest.state.complain(str(error))
        except (ValueError, LookupError):
            pass

    return handle


def source_choice(contest: Contest) -> Html:
    view = Html("", lambda action: contest.use_upload(action == "upload"))
    contest.on_change(lambda: view.show(macros("compare").source(contest.uploading)))
    return view


def form(contest: Contest) -> Html:
    state = contest.state
    draft = {"first": DEFAULT_OBJECTIVES[0], "second": DEFAULT_OBJECTIVES[1], "preset": "best"}
    adding = False

    def act(name: str, value: str) -> None:
        nonlocal adding
        plan = contest.plan
        if name in draft:
            draft[name] = value
        elif name == "direction":
            contest.ask(higher_is_better=value == "higher")
        elif name == "adding":
            adding = not adding
        elif name == "add":
            first, second, preset = draft.values()
            contest.plan = plan.adding(
                gacd(first, preset) if second == _ALONE else nsga_net([first, second], preset)
            )
            adding = False
        elif name == "choose":
            contest.change_plan(chosen=plan.chosen ^ {int(value)})
        elif name in ("loaded", "sweep"):
            contest.change_plan(**{name: not getattr(plan, name)})
        elif name == "sweep_nodes":
            contest.change_plan(sweep_nodes=int(value), sweep=True)
        elif name == "groups" and state.network is not None:
            contest.change_plan(groups=list(state.network.known_groups)[int(value)])
        elif name == "remove":
            contest.change_plan(
                files=tuple(each for place, each in enumerate(plan.files) if place != int(value))
            )
        contest.change_plan()

    def slowness(entrant: Contestant) -> str:
        if state.network is None or entrant.seconds is None or not contest.plan.loaded:
            return ""
        seconds = entrant.seconds(state.network) * (1 if entrant.deterministic else contest.plan.seeds)
        return duration(seconds) if seconds >= NOTABLE_SECONDS else ""

    def redraw() -> None:
        pieces, plan = macros("compare"), contest.plan
        rows = [(each, colour, slowness(each)) for each, colour in zip(plan.roster, PALETTE, strict=False)]
        objectives = {key: f"{each.name} ({each.code})" for key, each in OBJECTIVES.items()}
        adder = pieces.adder(draft, objectives, {_ALONE: "None: GACD on the first"} | objectives, PRESETS)
        groups = list(state.network.known_groups) if state.network else []
        chosen = groups.index(plan.groups) if plan.groups in groups else 0
        sizes = {size: f"{size:,} nodes" for size in SWEEP_SIZES}
        choices = adding and adder, state.network, dict(enumerate(groups)), chosen, sizes
        higher = contest.findings and contest.findings.quality.higher_is_better
        view.show(pieces.form(plan, rows, *choices, contest.uploading, contest.file_name, higher))

    networks = FilePicker(
        contest.add_files, state.complain, label="Add files", hint="More networks to run on", multiple=True
    )
    runs = FilePicker(lambda files: contest.open_runs(files[0]), state.complain, label="Choose a table")
    view = Html("", answering(contest, act), networks=networks, runs=runs)
    redraw()
    contest.on_change(redraw)
    return view


def run_bar(contest: Contest) -> tuple[Html, Html]:
    """The controls and the progress, apart so that progress does not redraw what is being typed in."""

    def act(name: str, value: str) -> None:
        if name == "seeds":
            contest.change_plan(seeds=int(value) if value.isdecimal() else 0)
        elif name == "stop":
            contest.stop()
        else:
            contest.start(allow_slow=name == "anyway")

    def redraw() -> None:
        pieces, hidden = macros("compare"), contest.uploading
        controls.show("" if hidden else pieces.run_controls(contest.plan.seeds, MAX_SEEDS, contest.running))
        progress.show("" if hidden else pieces.progress(contest.results, contest.held, contest.running))

    controls, progress = (Html("", answering(contest, act)) for _ in range(2))
    contest.on_change(redraw)
    return controls, progress
