"""The left side of the tab: choosing contestants and networks, or uploading runs."""

from typing import Literal

from paretoscope.drawing.colours import PALETTE
from paretoscope.objectives.table import OBJECTIVES
from paretoscope.settings import DEFAULT_OBJECTIVES, PRESETS
from paretoscope.studies.contestants import Contestant, gacd, nsga_net
from paretoscope.studies.study import duration
from paretoscope_explorer.components.events import item_at
from paretoscope_explorer.components.html import macros
from paretoscope_explorer.components.transfers import FilePicker
from paretoscope_explorer.state import watched
from paretoscope_explorer.views.compare.contest import Contest, ContestView
from paretoscope_explorer.views.compare.plan import MAX_SEEDS, SWEEP_SIZES

NOTABLE_SECONDS = 120
"""A contestant's time on the loaded network is shown from here on."""
_ALONE = "alone"


class SourceChoice(ContestView):
    def on_source(self, source: Literal["study", "upload"]) -> None:
        self.contest.use_upload(source == "upload")

    def render(self) -> str:
        return macros("compare").source(self.contest.uploading)


class Form(ContestView):
    adding: bool = watched(False)
    draft: dict[str, str] = watched(
        {"first": DEFAULT_OBJECTIVES[0], "second": DEFAULT_OBJECTIVES[1], "preset": "best"}
    )
    """The contestant to add."""

    def __init__(self, contest: Contest) -> None:
        complain = contest.complain
        networks = FilePicker(
            contest.add_files, complain, label="Add files", hint="More networks to run on", multiple=True
        )
        runs = FilePicker(lambda files: contest.open_runs(files[0]), complain, label="Choose a table")
        super().__init__(contest, networks=networks, runs=runs)

    def on_direction(self, direction: Literal["higher", "lower"]) -> None:
        self.contest.choose_direction(direction == "higher")

    def on_columns(self) -> None:
        self.contest.revise(lambda draft: draft.changed({}))

    def on_adding(self) -> None:
        self.adding = not self.adding

    def on_draft(self, field: Literal["first", "second", "preset"], choice: str) -> None:
        self.draft = self.draft | {field: choice}

    def on_add(self) -> None:
        first, second, preset = self.draft.values()
        entrant = gacd(first, preset) if second == _ALONE else nsga_net([first, second], preset)
        self.contest.adopt(self.contest.plan.adding(entrant))
        self.adding = False

    def on_choose(self, place: int) -> None:
        self.contest.change_plan(chosen=self.contest.plan.chosen ^ {place})

    def on_loaded(self) -> None:
        self.contest.change_plan(loaded=not self.contest.plan.loaded)

    def on_sweep(self) -> None:
        self.contest.change_plan(sweep=not self.contest.plan.sweep)

    def on_sweep_nodes(self, nodes: int) -> None:
        self.contest.change_plan(sweep_nodes=nodes, sweep=True)

    def on_groups(self, place: int) -> None:
        if (network := self.state.workspace.network) is not None:
            self.contest.change_plan(groups=item_at(network.known_groups, place))

    def on_remove(self, place: int) -> None:
        files = self.contest.plan.files
        self.contest.change_plan(files=tuple(each for each in files if each is not item_at(files, place)))

    def _slowness(self, entrant: Contestant) -> str:
        network, plan = self.state.workspace.network, self.contest.plan
        if network is None or entrant.seconds is None or not plan.loaded:
            return ""
        seconds = entrant.seconds(network) * (1 if entrant.deterministic else plan.seeds)
        return duration(seconds) if seconds >= NOTABLE_SECONDS else ""

    def render(self) -> str:
        contest, network = self.contest, self.state.workspace.network
        pieces, plan = macros("compare"), contest.plan
        rows = [(each, hue, self._slowness(each)) for each, hue in zip(plan.roster, PALETTE, strict=False)]
        objectives = {key: f"{each.name} ({each.code})" for key, each in OBJECTIVES.items()}
        adder = pieces.adder(
            self.draft, objectives, {_ALONE: "None: GACD on the first"} | objectives, PRESETS
        )
        groups = list(network.known_groups) if network else []
        chosen = groups.index(plan.groups) if plan.groups in groups else 0
        sizes = {size: f"{size:,} nodes" for size in SWEEP_SIZES}
        choices = self.adding and adder, network, dict(enumerate(groups)), chosen, sizes
        ranked = contest.findings.quality if contest.findings and contest.uploading else None
        upload = pieces.upload(contest.accepted and contest.accepted.name, contest.uploading, ranked)
        return pieces.form(plan, rows, *choices, contest.uploading, upload)


class RunControls(ContestView):
    def on_seeds(self, text: str) -> None:
        self.contest.type_seeds(text)

    def on_run(self) -> None:
        self.contest.start()

    def on_stop(self) -> None:
        self.contest.stop()

    def render(self) -> str:
        contest, controls = self.contest, macros("compare").run_controls
        return (
            ""
            if contest.uploading
            else controls(contest.plan.seeds, contest.refused_seeds, MAX_SEEDS, contest.running)
        )


class StudyProgress(ContestView):
    """Apart from the controls, so that progress does not redraw what is being typed in."""

    def on_anyway(self) -> None:
        self.contest.start(allow_slow=True)

    def render(self) -> str:
        contest, pieces = self.contest, macros("compare")
        if contest.error:
            return pieces.error(contest.error)
        if contest.uploading or not (contest.running or contest.is_current):
            return ""
        return pieces.progress(contest.results, contest.held, contest.running)
