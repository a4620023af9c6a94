"""What people and programs call their columns."""

import re
from collections.abc import Iterable, Sequence

from paretoscope.errors import InputError
from paretoscope.reading.numbers import shown


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_END_PAIRS = tuple(
    pair.split("/")
    for pair in _words(
        "source/target from/to src/dst src/dest src/tgt src/trg src/target source/destination source/dest "
        "source/sink origin/destination origin/dest sender/receiver sender/recipient ego/alter start/end "
        "head/tail parent/child caller/callee citing/cited follower/followee follower/followed bait/prey "
        "regulator/target tf/target predator/prey exporter/importer subject/object quelle/ziel von/nach "
        "source/cible origen/destino origem/destino fuente/destino bron/doel"
    )
)
_NODE_NOUNS = _words(
    "node vertex id name protein gene actor person user author character item word entity member "
    "player country city station airport symbol term student employee friend "
    "account team species page paper company drug hero from to source target label"
)
_COMPOUND_PAIRS = 16
"""This many of the pairs, from the start, also occur as part of longer names."""
_NO_NODE = re.compile("time|date|year|lat$|lng$|lon$|itude|type|port$(?<!airport)")
_FILLER = re.compile("node|vertex|name|label|id|index")
_WEIGHTS = _words(
    "weight weights edgeweight combinedscore gewicht poids peso value strength count counts score frequency "
    "freq w wt n amount intensity similarity volume flow interactions cooccurrence cooccurrences"
)
DIRECTION_COLUMNS = ("type", "direction")
ID_COLUMNS = _words("id node nodeid vertex vertexid key sharedname name nodename nodes index label")


def key(name: str) -> str:
    """A column name without case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"\(.{0,30}\)$|[\W_]", "", name.casefold().strip())


def named_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns with names like source and target, which only a header would have."""
    keys = [key(name) for name in names]
    for variant in (keys, [_FILLER.sub("", name) for name in keys]):
        for first, second in _END_PAIRS:
            if first in variant and second in variant:
                return variant.index(first), variant.index(second)
    # Names such as from_station and to_station, or AirportOrigin and AirportDest.
    places = {
        name: position for position, name in enumerate(keys) if name.isalpha() and not _NO_NODE.search(name)
    }
    for first, second in _END_PAIRS[:_COMPOUND_PAIRS]:
        for name, position in places.items():
            before, found, after = name.partition(first)
            if (
                found
                and not (before and after)
                and len(before + after) > 3
                and before + second + after in places
            ):
                return position, places[before + second + after]
    return None


def ends_by_name(names: Sequence[str]) -> tuple[int, int] | None:
    """The two columns whose names speak of an edge's ends."""
    named, numbered = named_ends(names), numbered_ends(names)
    # Beside node1 and node2, start and end are times.
    return (numbered or named) if named and key(names[named[0]]) == "start" else (named or numbered)


def numbered_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns with names like node1 and node2, or gene A and gene B. Nodes can have such names too."""
    keys = {key(name): position for position, name in reversed(list(enumerate(names)))}
    for name, position in sorted(
        keys.items(), key=lambda item: ("officialsymbol" not in item[0], len(item[0]), item[1])
    ):
        for one, two in (("1", "2"), ("a", "b"), ("i", "j"), ("x", "y"), ("u", "v"), ("one", "two")):
            stem, found, rest = name.removesuffix("id").rpartition(one)
            partner = stem + two + name[len(stem) + len(one) :]
            if found and not rest and partner in keys and is_node_noun(stem):
                return position, keys[partner]
    return None


def is_node_noun(name: str) -> bool:
    name = key(name)
    stem = name.removesuffix("id").removesuffix("name")
    return name in _NODE_NOUNS or stem in _NODE_NOUNS or name.endswith("interactor")


def is_time(name: str) -> bool:
    return key(name) in _words("t time timestamp date datetime year datum zeit fecha")


def is_total(name: str) -> bool:
    return key(name) in _words("total totals grandtotal sum all summe gesamt totale totaal somme suma")


def weight_column(names: Iterable[str]) -> str | None:
    """The name that most likely stands for weights."""
    keys = {key(name): name for name in reversed(list(names))}
    exact = (keys[word] for word in _WEIGHTS if word in keys)
    partial = (name for word, name in keys.items() if word.endswith("weight"))
    return next(exact, None) or next(partial, None)


def find_column(wanted: str | int, names: Sequence[str]) -> int | None:
    """A column by its name, in any letter case, or by its number counted from 1."""
    text = str(wanted)
    for spell in (str, str.casefold):
        if spell(text) in (spelt := [spell(name) for name in names]):
            return spelt.index(spell(text))
    return int(text) - 1 if re.fullmatch("[0-9]{1,6}", text) and 0 < int(text) <= len(names) else None


def choose_column(wanted: str | int, names: Sequence[str]) -> int:
    """As `find_column`, for a column that the user asked for."""
    position = find_column(wanted, names)
    if position is None:
        raise InputError(
            f"There is no column {shown(wanted)}. Choose from {', '.join(map(shown, names[:30]))}."
        )
    return position
