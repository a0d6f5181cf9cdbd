"""The users' names for states and actions, and read-only mappings keyed by them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from ..errors import InputError, quoted, unknown
from .display import Displayed

T = TypeVar("T")


class Labels(Sequence[Hashable]):
    """Labels in order. One is found by itself or by its text, so "3" from a file finds 3."""

    def __init__(self, labels: Iterable[Hashable], kind: str = "state") -> None:
        self.labels, self.kind = tuple(labels), kind
        self.numbers = {label: i for i, label in enumerate(self.labels)}

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, i: Any) -> Any:
        return self.labels[i]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A distinct text for each label."""
        names = tuple(map(str, self.labels))
        return names if len(set(names)) == len(names) else tuple(map(repr, self.labels))

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)}

    def find(self, label: Any) -> int | None:
        if isinstance(label, Hashable) and label in self.numbers:
            return self.numbers[label]
        return self._by_name.get(str(label))

    def number(self, label: Any) -> int:
        """The position of a label, or an error that names the nearest."""
        i = self.find(label)
        if i is None:
            raise unknown(self.kind, label, self.labels)
        return i

    def find_typed(self, typed: Any) -> int | None:
        """Like `find`, but it forgives letter case and spaces where only one label fits."""
        i = self.find(typed)
        return self._by_folded_name.get(_folded(typed)) if i is None else i

    def read(self, typed: Any) -> int:
        """`find_typed`, or an error that names the nearest."""
        i = self.find_typed(typed)
        return self.number(typed) if i is None else i

    @cached_property
    def _by_folded_name(self) -> dict[str, int | None]:
        found: dict[str, int | None] = {}
        for i, name in enumerate(map(_folded, self.names)):
            found[name] = None if name in found else i
        return found


def _folded(name: Any) -> str:
    return " ".join(str(name).casefold().split())


def as_list(items: Any, what: str) -> list[Any]:
    """The items of a list, tuple, array or SymPy matrix."""
    if getattr(items, "is_Matrix", False):
        return list(items) if items.cols == 1 else list(items.tolist())
    if not is_list(items):
        raise InputError(f"{what} must be a list, not {quoted(items)}")
    return list(items.__array__() if getattr(items, "ndim", 0) > 1 else items)


def is_list(item: Any) -> bool:
    """Does it hold items by position?"""
    if isinstance(item, list | tuple) or getattr(item, "is_Matrix", False):
        return True
    unordered = isinstance(item, str | bytes | Mapping | set | frozenset)
    return not unordered and isinstance(item, Iterable) and getattr(item, "ndim", 1) > 0


class ByState(Mapping[Hashable, T], Displayed, Generic[T]):
    """A read-only mapping from states. `entry(i)` is worked out when state i is first read."""

    __slots__ = ("_entry", "_known", "_states")

    def __init__(self, states: Labels, entry: Callable[[int], T]) -> None:
        self._states, self._entry, self._known = states, entry, dict[int, T]()

    @staticmethod
    def of(entries: Mapping[Any, T], kind: str = "state") -> "ByState[T]":
        return ByState(Labels(entries, kind), list(entries.values()).__getitem__)

    def __getitem__(self, state: Hashable) -> T:
        i = self._states.number(state)
        if i not in self._known:
            self._known[i] = self._entry(i)
        return self._known[i]

    def __contains__(self, state: object) -> bool:
        return self._states.find(state) is not None

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._states.labels)

    def __len__(self) -> int:
        return len(self._states)

    def __reduce__(self) -> tuple[Any, ...]:
        return ByState.of, (dict(self), self._states.kind)


class ByStateAction(Mapping[tuple[Hashable, Hashable], T], Displayed, Generic[T]):
    """A read-only mapping from pairs (state, action)."""

    __slots__ = ("by_state",)

    def __init__(self, by_state: Mapping[Hashable, Mapping[Hashable, T]]) -> None:
        self.by_state = by_state

    def __getitem__(self, pair: tuple[Hashable, Hashable]) -> T:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise unknown("pair (state, action)", pair, self)
        return self.by_state[pair[0]][pair[1]]

    def __iter__(self) -> Iterator[tuple[Hashable, Hashable]]:
        return ((state, action) for state, row in self.by_state.items() for action in row)

    def __len__(self) -> int:
        return sum(map(len, self.by_state.values()))
