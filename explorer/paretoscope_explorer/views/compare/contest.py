"""What the tab knows. Its views read the values, call the methods and ask to be redrawn."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any
from weakref import WeakKeyDictionary

import param

from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.reading import Upload, read
from paretoscope.studies.journal import Journal
from paretoscope.studies.results import Results
from paretoscope_explorer.components.events import dispatch
from paretoscope_explorer.runtime.jobs import LARGE, WAITING, once
from paretoscope_explorer.state import State, Tab, watched
from paretoscope_explorer.views.base import HtmlView, Section
from paretoscope_explorer.views.compare.findings import Findings, Focus, Question, find
from paretoscope_explorer.views.compare.plan import Held, Plan, run_plan
from paretoscope_explorer.views.compare.upload import RunsDraft, read_draft

STUDY, RANKING, READING = "compare-study", "compare-ranking", "compare-reading"
REFRESH_SECONDS = 1.5
"""Between two rankings of a study under way."""


class Contest(param.Parameterized):
    plan: Plan = watched(Plan())
    uploading: bool = watched(False)
    """Whether the runs come from a file, and not from a study."""
    draft: RunsDraft | None = watched()
    """The table in the dialog."""
    accepted: RunsDraft | None = watched()
    """The table that is ranked."""
    error: str = watched("")
    """Why the last thing asked for was not done. Any further change clears it."""
    refused_seeds: str | None = watched()
    """What stands in the field, if it is no count that the page takes. No study starts until it is."""
    held: Held | None = watched()
    results: Results | None = watched()
    findings: Findings | None = watched()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._journal = Journal()
        self._questions: dict[bool, Question] = {}
        self._focus = Focus()
        self._ranked_at = 0.0
        self._studied: Network | None = None
        self._asked = False
        self._started: Hashable = None
        """The `Plan.setup` of the latest study."""
        self._setups: WeakKeyDictionary[Results, Hashable] = WeakKeyDictionary()
        self.direction: bool | None = None
        """Whether higher is better, once the user has said so."""
        self.draft_direction: bool | None = None
        """What `direction` becomes if the table in the dialog is accepted."""
        self._revisions: list[Callable[[RunsDraft], RunsDraft]] = []
        state.on(self._follow_network, "network", tab=Tab.COMPARE)
        state.on(self._rank, "dark", tab=Tab.COMPARE)

    @property
    def running(self) -> bool:
        return STUDY in self.state.running

    @property
    def busy(self) -> bool:
        """Whether findings are on their way."""
        return bool({RANKING, READING} & self.state.running) or (self.running and not self.uploading)

    @property
    def reading(self) -> bool:
        return READING in self.state.running

    @property
    def is_current(self) -> bool:
        """Whether the latest study is the one that the form and the open network describe."""
        return self._started == self._setup

    @property
    def on_its_way(self) -> bool:
        return self.is_current and self.busy

    @property
    def outdated(self) -> bool:
        """Whether the findings are of another study than that."""
        runs = self.findings and self.findings.question.runs
        return isinstance(runs, Results) and self._setups.get(runs) != self._setup

    @property
    def _setup(self) -> Hashable:
        return self.plan.setup(self.state.workspace.network)

    def complain(self, message: str) -> None:
        self.error = message

    def _start(self, name: str, steps: Iterator[Any], on_step: Callable[[Any], object]) -> None:
        self.state.jobs.start(name, steps, on_step, on_error=self.complain, lane=LARGE)

    # Studies

    def change_plan(self, **changes: Any) -> None:
        self.adopt(replace(self.plan, **changes))

    def adopt(self, plan: Plan) -> None:
        self.plan, self.held, self.error = plan, None, ""

    def type_seeds(self, text: str) -> None:
        try:
            self.change_plan(seeds=int(text))
            self.refused_seeds = None
        except ValueError:
            self.refused_seeds = text

    def add_files(self, files: Sequence[Upload]) -> None:
        def added(networks: tuple[Network, ...]) -> None:
            try:
                self.change_plan(files=self.plan.files + networks)
            except InputError as error:
                self.complain(str(error))

        self.error = ""
        self._start(READING, once(tuple, map(_read_named, files)), added)

    def start(self, asked: bool = True, allow_slow: bool = False) -> None:
        """Run the plan. Whatever this tab has already run is not run again."""
        if self.refused_seeds is not None:
            return
        self.held, self.results, self.error = None, None, ""
        self._studied, self._asked, self._started = self.state.workspace.network, asked, self._setup
        steps = run_plan(self.plan, self._studied, self._journal, asked=asked, allow_slow=allow_slow)
        on_error = self.complain if asked else lambda _: None
        self.state.jobs.start(
            STUDY, steps, self._hear, on_done=self._conclude, on_error=on_error, lane=WAITING
        )

    def stop(self) -> None:
        self.state.jobs.stop(STUDY)
        self.held = None
        self._conclude()

    def _follow_network(self) -> None:
        is_new = self.state.workspace.network is not self._studied
        if is_new and self.plan.loaded and not (self.running and self._asked):
            self.start(asked=False)
        elif is_new:
            self.error = ""

    def _hear(self, step: Results | Held) -> None:
        if step is self.results:
            return
        if isinstance(step, Held):
            self.held = step
        else:
            self.held, self.results = None, step
            if RANKING not in self.state.running and time.monotonic() > self._ranked_at + REFRESH_SECONDS:
                self._rank_study()

    def _conclude(self) -> None:
        # A ranking under way is shown first, and calls this again: replacing it would delay the first plot.
        if not self.running and RANKING not in self.state.running:
            self._rank_study()

    def _rank_study(self) -> None:
        results, old = self.results, self._questions.get(False)
        if results is not None and results.comparable and not (old and old.runs is results):
            self._questions[False] = Question(results, old.options if old else {})
            self._setups[results] = self._started
            if not self.uploading:
                self._rank()

    # Uploaded runs

    def open_runs(self, file: Upload) -> None:
        """A table that can be read in only one way is ranked at once. Any other waits in the dialog."""

        def opened(draft: RunsDraft) -> None:
            if draft.comparison is None:
                self.draft = draft
            else:
                self.accept(draft)

        self.error, self.draft_direction, self._revisions = "", self.direction, []
        self._start(READING, once(read_draft, file, self.direction), opened)

    def revise(self, revision: Callable[[RunsDraft], RunsDraft]) -> None:
        """Show the dialog, with the table in it, or else the ranked one, read in another way."""
        if (draft := self.draft or self.accepted) is None:
            return
        if self.draft is None:
            self.draft_direction = self.direction
        # A revision may come before the last one has been answered.
        self._revisions = [*(self._revisions if self.reading else ()), revision]
        steps = once(reduce, lambda so_far, revise: revise(so_far), self._revisions, draft)
        self._start(READING, steps, lambda revised: setattr(self, "draft", revised))

    def accept(self, draft: RunsDraft) -> None:
        if draft.file is not None and draft.comparison is not None:
            self.cancel()
            self.accepted, self.direction = draft, self.draft_direction
            self._questions[True], self._focus = Question(draft.file, draft.options), Focus()
            self.findings = None
            self.use_upload(True)

    def cancel(self) -> None:
        self.state.jobs.stop(READING)
        self.draft = None

    def choose_direction(self, higher_is_better: bool) -> None:
        self.direction = higher_is_better
        self._ask(higher_is_better=higher_is_better)

    def use_upload(self, uploading: bool) -> None:
        if uploading != self.uploading:
            self.findings = None
        self.uploading, self.error = uploading, ""
        self.state.jobs.stop(RANKING)
        self._rank()

    # Looking

    def choose_measure(self, measure: Hashable) -> None:
        """A direction that went with the old measure goes with it; one that the user chose stays."""
        self._ask(value=measure, higher_is_better=self.direction)

    def _ask(self, **changes: Any) -> None:
        """Change the options of the `Question`. If that cannot be answered, the old one stays."""
        if (question := self._questions.get(self.uploading)) is not None:
            self._questions[self.uploading] = replace(question, options={**question.options, **changes})
            self.error = ""
            self._rank()

    def look(self, **changes: Any) -> None:
        """Change the `Focus`."""
        self._focus = replace(self._focus, **changes)
        self._rank()

    def _rank(self) -> None:
        if (question := self._questions.get(self.uploading)) is None:
            return

        def found(findings: Findings) -> None:
            self.findings, self._ranked_at = findings, time.monotonic()
            if self.accepted is not None and self.accepted.file is question.runs:
                self.accepted = replace(self.accepted, options=question.options)

        def failed(message: str) -> None:
            self.complain(message)
            if self.findings is not None and self.findings.question.runs is question.runs:
                self._questions[self.uploading] = self.findings.question
            self._conclude()

        roster = [each.name for each in self.plan.roster]
        steps = once(find, question, self._focus, self.findings, roster, self.state.dark)
        self.state.jobs.start(RANKING, steps, found, on_done=self._conclude, on_error=failed, lane=LARGE)


class ContestSection(Section):
    watches, tab = ("running", "network"), Tab.COMPARE

    def __init__(self, contest: Contest, **slots: Any) -> None:
        self.contest = contest
        super().__init__(contest.state, contest, **slots)

    def handle(self, event: object, *others: object) -> None:
        """Errors stay in the tab, where the next change clears them."""
        try:
            dispatch(event, self, *others)
        except InputError as error:
            self.contest.complain(str(error))
        self.ask_for_redraw()


class ContestView(ContestSection, HtmlView):
    pass


def _read_named(file: Upload) -> Network:
    try:
        return read(file)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
