"""A chain (P, r) as transition rows."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any

from flint import fmpq

from ..errors import BellmanError, InputError, line_of
from ..numbers import ZERO, exact
from .labels import Labels, as_list, is_list

ONLY_ACTION = "-"


class _Row(tuple[Any, ...]):
    line: int | None


def chain_rows(P: list[Any], r: Any, states: list[Hashable]) -> list[tuple[Any, ...]]:
    """r is paid on leaving a state, or is a matrix with a reward for each transition."""
    n = len(P)
    if isinstance(r, Mapping):
        by_number = {Labels(states).number(state): reward for state, reward in r.items()}
        r = [by_number[i] for i in sorted(by_number)]
    rewards = as_list(r, "r")
    for what, items in (("states", states), ("r", rewards)):
        if len(items) != n:
            raise InputError(f"P has {n} rows, but {what} has {len(items)}", line=line_of(r))
    rows: list[tuple[Any, ...]] = []
    for i, state in enumerate(states):
        probabilities = as_list(P[i], f"row {i + 1} of P")
        paid = as_list(rewards[i], "r") if is_list(rewards[i]) else [rewards[i]]
        paid = paid * n if len(paid) == 1 else paid
        for what, items in (("P", probabilities), ("r", paid)):
            if len(items) != n:
                raise InputError(
                    f"row {i + 1} of {what} has {len(items)} entries, but there are {n} states",
                    line=line_of(P[i]),
                )
        for j, (p, reward) in enumerate(zip(probabilities, paid, strict=True)):
            if j == i or not (isinstance(p, int | float | str) and p in (0, "0")):
                rows.append(row := _Row((state, ONLY_ACTION, states[j], p, reward)))
                row.line = line_of(P[i])
    return rows


def looks_transposed(P: list[Any]) -> bool:
    """Do the columns sum to 1?"""
    with suppress(BellmanError):
        columns = zip(*(as_list(row, "P") for row in P), strict=True)
        return all(abs(sum(map(exact, column), ZERO) - 1) < fmpq(1, 10**6) for column in columns)
    return False
