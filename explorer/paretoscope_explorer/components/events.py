"""What the browser sends, turned into calls with typed arguments."""

from collections.abc import Iterable
from contextlib import suppress
from inspect import signature
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

T = TypeVar("T")


class StaleEvent(Exception):
    """The event is malformed, or comes from a page that has since been redrawn."""


def dispatch(event: object, *targets: object) -> None:
    """For `["name", "3"]`, call the first target's `on_name(place: int)` with 3. A misfit is dropped.

    An argument may be a str, a number, an enum, a Literal or a union of these, with None for a blank.
    """
    if not (isinstance(event, list) and event and all(isinstance(word, str) for word in event)):
        return
    name, *texts = event
    handlers = (getattr(target, f"on_{name}", None) for target in targets)
    if (handler := next(filter(None, handlers), None)) is None:
        return
    wanted = signature(handler).parameters.values()
    if sum(each.default is each.empty for each in wanted) <= len(texts) <= len(wanted):
        with suppress(StaleEvent):
            handler(*[_convert(text, each.annotation) for text, each in zip(texts, wanted, strict=False)])


def item_at(items: Iterable[T], place: int) -> T:
    """The choice that an event names by its place, so that users' text need not travel in it."""
    choices = list(items)
    if not 0 <= place < len(choices):
        raise StaleEvent
    return choices[place]


def _convert(text: str, annotation: Any) -> Any:
    if get_origin(annotation) is Literal:
        if text in get_args(annotation):
            return text
        raise StaleEvent
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if not text and NoneType in kinds:
        return None
    for kind in kinds:
        with suppress(ValueError, TypeError):
            return kind(text)
    raise StaleEvent
