"""What the tab knows. Its views read the values, call the methods and ask to be redrawn."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import param

from paretoscope.comparison.files import RunsFile
from paretoscope.errors import InputError
from paretoscope.network.network import Network
from paretoscope.reading import Upload, read
from paretoscope.studies.journal import Journal
from paretoscope.studies.results import Results
from paretoscope_explorer.runtime.jobs import LARGE, WAITING, once
from paretoscope_explorer.state import State, Tab, watched
from paretoscope_explorer.views.base import HtmlView, Section
from paretoscope_explorer.views.compare.findings import Findings, Focus, Question, find
from paretoscope_explorer.views.compare.plan import Held, Plan, run_plan

STUDY, RANKING, READING = "compare-study", "compare-ranking", "compare-reading"
REFRESH_SECONDS = 1.5
"""Between two rankings of a study under way."""


class Contest(param.Parameterized):
    plan: Plan = watched(Plan())
    uploading: bool = watched(False)
    """Whether the runs come from a file, and not from a study."""
    file_name: str = watched("")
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
        state.on(self._follow_network, "network", tab=Tab.COMPARE)
        state.on(self._rank, "dark", tab=Tab.COMPARE)

    @property
    def running(self) -> bool:
        return STUDY in self.state.running

    @property
    def busy(self) -> bool:
        """Whether findings are on their way."""
        return bool({RANKING, READING} & self.state.running) or (self.running and not self.uploading)

    # Studies

    def change_plan(self, **changes: Any) -> None:
        self.plan, self.held = replace(self.plan, **changes), None

    def add_files(self, files: Sequence[Upload]) -> None:
        def added(networks: tuple[Network, ...]) -> None:
            try:
                self.change_plan(files=self.plan.files + networks)
            except InputError as error:
                self.state.complain(str(error))

        self.state.jobs.start(READING, once(tuple, map(_read_named, files)), added, lane=LARGE)

    def start(self, asked: bool = True, allow_slow: bool = False) -> None:
        """Run the plan. Whatever this tab has already run is not run again."""
        self.held, self.results = None, None
        self._studied, self._asked = self.state.workspace.network, asked
        if asked:
            self.state.complain("")
        steps = run_plan(self.plan, self._studied, self._journal, asked=asked, allow_slow=allow_slow)
        on_error = None if asked else lambda _: None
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
            self._questions[False] = Question(results, old.measure if old else None)
            if not self.uploading:
                self._rank()

    # Uploaded runs

    def open_runs(self, file: Upload) -> None:
        """If the file cannot be ranked, the screen stays as it is."""

        def question() -> Question:
            (asked := Question(RunsFile(file))).answer()
            return asked

        def opened(asked: Question) -> None:
            self._questions[True], self.file_name, self._focus = asked, file.name, Focus()
            self.state.complain("")
            self.use_upload(True)

        self.state.jobs.start(READING, once(question), opened, lane=LARGE)

    def use_upload(self, uploading: bool) -> None:
        self.uploading = uploading
        self.state.jobs.stop(RANKING)
        if uploading not in self._questions:
            self.findings = None
        self._rank()

    # Looking

    def ask(self, **changes: Any) -> None:
        """Change the `Question`. If that cannot be answered, the old one stays."""
        if self.uploading in self._questions:
            self._questions[self.uploading] = replace(self._questions[self.uploading], **changes)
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

        def failed(message: str) -> None:
            self.state.complain(message)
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


class ContestView(ContestSection, HtmlView):
    pass


def _read_named(file: Upload) -> Network:
    try:
        return read(file)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
