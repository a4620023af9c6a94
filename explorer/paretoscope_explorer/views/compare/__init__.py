"""The Compare algorithms tab."""

from panel.viewable import Viewable

from paretoscope.comparison.files import RunsFile
from paretoscope.reading import Upload
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.state import State
from paretoscope_explorer.views.compare import setup
from paretoscope_explorer.views.compare.contest import Contest
from paretoscope_explorer.views.compare.dialog import RunsDialog
from paretoscope_explorer.views.compare.findings import Focus, Question, find
from paretoscope_explorer.views.compare.outcome import Outcome
from paretoscope_explorer.views.compare.plan import WARM_POOL


def warm_up() -> None:
    """Start a worker and load the plotting and statistics code, so that a first plot needs neither."""
    WARM_POOL.refill()
    runs = RunsFile(Upload("runs.csv", b"algorithm,value\na,1\na,4\nb,2\nb,3"))
    find(Question(runs), Focus(), None, [], dark=False)


def build(state: State) -> Viewable:
    contest = Contest(state)
    return Html(
        macros("compare").tab(),
        source=setup.SourceChoice(contest),
        form=setup.Form(contest),
        controls=setup.RunControls(contest),
        dialog=RunsDialog(contest),
        progress=setup.StudyProgress(contest),
        **Outcome(contest).parts,
    ).stretched()
