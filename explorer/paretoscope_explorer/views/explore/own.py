"""The user's own partitions: where each stands against the front."""

from typing import NamedTuple

from paretoscope.communities.standing import Standing
from paretoscope.drawing.front import communities
from paretoscope.drawing.styles import Style
from paretoscope.partitions.own import BY_HAND, OwnPartition, read_partitions
from paretoscope.partitions.shuffling import ShuffleTest, shuffle_test
from paretoscope.reading import Upload
from paretoscope_explorer.components.events import item_at
from paretoscope_explorer.components.html import macros
from paretoscope_explorer.components.transfers import FilePicker
from paretoscope_explorer.runtime.jobs import lane_for, once
from paretoscope_explorer.state import Panel, State, Tab
from paretoscope_explorer.state.workspace import MAX_MIN
from paretoscope_explorer.views.base import HtmlView

MANY_NODES = 10_000
"""Beyond this, 99 shuffles stand in for 999."""


class Entry(NamedTuple):
    place: int
    partition: OwnPartition
    style: Style
    size: str
    is_selected: bool
    by_hand: bool
    standing: Standing | None
    test: ShuffleTest | None
    changes: list[tuple[str, float, bool]]
    """By the last move: each objective, its change, and whether that is for the better."""


class OwnPanel(HtmlView):
    watches = ("panel", "own", "own_marks", "moving", "selected", "snapshot", "result", "mode")
    tab = Tab.EXPLORE

    def __init__(self, state: State) -> None:
        self._tests: dict[tuple[OwnPartition, int], ShuffleTest | None] = {}
        hint = "A table with a row for each node: its id and its community"
        picker = FilePicker(self._read, state.complain, label="Upload one", hint=hint)
        super().__init__(state, upload=picker)

    def on_attribute(self, place: int) -> None:
        if (network := self.state.workspace.network) is not None:
            self._show(self.state.workspace.yours.add_attribute(item_at(network.known_groups, place)))

    def on_mark(self, choice: str) -> None:
        """The menu holds attributes, and partitions that are off the front."""
        self.handle(choice.split(":"))

    def on_show(self, place: int) -> None:
        self._show(item_at(self.state.workspace.yours.own, place))

    def on_unmark(self, place: int) -> None:
        self.state.workspace.yours.unmark(item_at(self.state.workspace.yours.own, place))

    def on_better(self, place: int) -> None:
        """Go to the nearest point that dominates it, or on to the next, and draw the two side by side."""
        workspace, playback = self.state.workspace, self.state.playback
        name = item_at(workspace.yours.own, place)
        if playback.snapshot is not None and name in workspace.yours.own_marks:
            better = list(Standing.of(workspace.yours.own_marks[name], playback.snapshot).better)
            after = better[better.index(playback.selected) + 1 :] if playback.selected in better else []
            playback.select(item_at(after or better, 0))
            workspace.beside = name

    def on_moving(self) -> None:
        self.state.playback.skip_to_end()
        self.state.workspace.yours.set_moving(not self.state.workspace.yours.moving)

    def _show(self, name: str) -> None:
        workspace = self.state.workspace
        self.state.playback.skip_to_end()
        self.state.select(workspace.yours.mark(name))
        if workspace.beside == name:
            workspace.beside = MAX_MIN

    def _read(self, files: list[Upload]) -> None:
        workspace = self.state.workspace

        def hear(partitions: list[OwnPartition]) -> None:
            names = [workspace.yours.add(each) for each in partitions]
            self.state.message = ""
            if workspace is self.state.workspace:
                self.handle(["show", str(list(workspace.yours.own).index(names[0]))])

        if (network := workspace.network) is not None:
            steps = once(read_partitions, network, files[0])
            self.state.jobs.start("partition file", steps, hear, lane=lane_for(network.n_edges))

    def redraw(self) -> None:
        if self.state.panel is Panel.OWN:
            result, yours = self.state.playback.result, self.state.workspace.yours
            if result is not None and result.network.known_groups and not yours.own:
                yours.mark(yours.add_attribute(next(iter(result.network.known_groups))))
            super().redraw()

    def render(self) -> str:
        workspace, playback = self.state.workspace, self.state.playback
        yours, attributes = workspace.yours, list(workspace.network.known_groups if workspace.network else ())
        added = {each.attribute for each in yours.own.values()}
        unmarked = {f"show:{at}": name for at, name in enumerate(yours.own) if name not in yours.own_marks}
        unmarked |= {f"attribute:{at}": name for at, name in enumerate(attributes) if name not in added}
        entries = [
            self._entry(at, each) for at, each in enumerate(yours.own.values()) if each in yours.marked
        ]
        entries.sort(key=lambda each: each.partition.name != BY_HAND)
        generation = None if playback.snapshot is None or playback.at_end else playback.snapshot.generation
        return macros("explore_panels").own(entries, unmarked, yours.moving, generation)

    def _entry(self, place: int, partition: OwnPartition) -> Entry:
        yours, playback = self.state.workspace.yours, self.state.playback
        solution, changes = yours.own_marks[partition.name], []
        if partition.name == BY_HAND and yours.past:
            steps = (solution.values - yours.place(yours.past[-1]).values).tolist()
            pairs = zip(playback.settings.objectives, steps, strict=True)
            changes = [(each.name or each.key, step, step * each.sign < 0) for each, step in pairs]
        return Entry(
            place,
            partition,
            yours.styles[partition.name],
            communities(solution),
            yours.name_of(playback.selected) == partition.name,
            self.state.workspace.names_of(solution) == [BY_HAND],
            Standing.of(solution, playback.snapshot) if playback.snapshot and not playback.playing else None,
            None if partition.name == BY_HAND else self._test(partition),
            changes,
        )

    def _test(self, partition: OwnPartition) -> ShuffleTest | None:
        """Against the recommended communities. None until a job has done the shuffling."""
        if (result := self.state.playback.result) is None:
            return None
        answer = result.recommendation.solution
        if (key := (partition, answer.id)) not in self._tests:
            self._tests = {old: test for old, test in self._tests.items() if old[1] == answer.id} | {
                key: None
            }

            def hear(test: ShuffleTest) -> None:
                self._tests[key] = test
                self.ask_for_redraw()

            shuffles = 99 if (partition.groups >= 0).sum() > MANY_NODES else 999
            steps = once(shuffle_test, answer.labels, partition.groups, shuffles)
            lane = lane_for(result.network.n_edges)
            self.state.jobs.start(f"shuffling {id(partition)} {answer.id}", steps, hear, lane=lane)
        return self._tests[key]
