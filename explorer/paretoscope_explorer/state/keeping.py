"""Which of a tab's networks stay in its menu."""

from collections.abc import Sequence

from paretoscope_explorer.state.workspace import Workspace

MOST_NETWORKS = 20
MOST_BYTES = 500 * 2**20
LIMIT = f"A tab keeps up to {MOST_NETWORKS} networks, or about {MOST_BYTES // 2**20} MB with their runs."


def surplus(kept: Sequence[Workspace]) -> list[Workspace]:
    """Given the longest unseen first, those that must go. What a click can make again goes first.

    The last two stay at any size, so that opening the wrong file never costs the right one.
    """
    count, size, going = len(kept), sum(each.nbytes for each in kept), []
    for workspace in sorted(kept[:-2], key=lambda each: (each.is_irreplaceable, not each.for_lesson)):
        if count > MOST_NETWORKS or size > MOST_BYTES:
            going.append(workspace)
            count, size = count - 1, size - workspace.nbytes
    return going


def distinct_title(name: str, kept: Sequence[Workspace]) -> str:
    """The same file may be open twice, read in two ways."""
    taken = {each.title for each in kept if each.built_in is None}
    titles = [name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))]
    return next(title for title in titles if title not in taken)
