"""Playing, stepping and scrubbing through the generations."""

from paretoscope.settings import MAX_GENERATIONS
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.state import State


def build(state: State) -> Html:
    actions = {
        "first": lambda: state.go_to(0),
        "back": lambda: state.step(-1),
        "play": state.play,
        "pause": state.pause,
        "forward": lambda: state.step(1),
        "last": lambda: state.go_to(2 * MAX_GENERATIONS),
        "stop": state.stop,
        "longer": state.run_longer,
    }

    def act(action: str) -> None:
        name, _, value = action.partition(":")
        if name == "generation":
            state.go_to(int(value))
        else:
            actions[name]()

    def redraw() -> None:
        now = 0 if state.snapshot is None else state.snapshot.generation
        last = state.history[-1].generation if state.history else 0
        view.show(macros("explore_front").transport(now, last, state.playing, "search" in state.running))

    view = Html("", act)
    state.on(redraw, "snapshot", "history", "playing", "running", tab="Explore")
    return view
