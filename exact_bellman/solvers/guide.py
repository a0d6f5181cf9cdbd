"""Floats guess the best policy of a large model. Exact policy iteration has the last word."""

from typing import Any

from ..model import Choice, Table
from ..numbers import Exact

LEAST_STATES = 60  # below this, exact policy iteration ends before NumPy is imported
ROUNDS = 30
SWEEPS = 800


def guessed_policy(table: Table, gamma: Exact, minimize: bool = False) -> list[Choice] | None:
    """A policy that is probably optimal, or None where floats would not help."""
    if len(table) < LEAST_STATES:
        return None
    import numpy as np

    choices = [choice for row in table for choice in row]
    try:
        with np.errstate(all="raise", under="ignore"):
            picks = _float_optimum(table, choices, min(float(gamma), 1 - 1e-9), minimize)
    except (TypeError, ArithmeticError, RuntimeError):  # symbols, or out of a double's range
        return None
    return [choices[k] for k in picks]


def _float_optimum(table: Table, choices: list[Choice], gamma: float, minimize: bool) -> list[int]:
    """Value iteration; whenever that is slow to settle, a jump to the greedy policy's value."""
    import numpy as np

    n, counts = len(table), np.array([len(row) for row in table])
    firsts = np.cumsum(counts) - counts
    r = np.array([float(choice.reward) for choice in choices]) * (-1 if minimize else 1)
    source = np.repeat(np.arange(len(choices)), [len(choice.successors) for choice in choices])
    target = np.array([j for choice in choices for j, _ in choice.successors], dtype=np.intp)
    weight = gamma * np.array([float(p) for choice in choices for _, p in choice.successors])

    v: Any = np.zeros(n)
    picks: Any = None
    for _ in range(ROUNDS):
        for sweep in range(SWEEPS if picks is None else SWEEPS // 20):
            q = r + np.bincount(source, weight * v[target], len(choices))
            v, before = np.maximum.reduceat(q, firsts), v
            if settled := sweep % 8 == 7 and np.ptp(v - before) <= 4e-16 * np.abs(v).max():
                break
        winners = np.flatnonzero(q == np.repeat(v, counts))
        picks, previous = winners[np.searchsorted(winners, firsts)], picks
        if settled or np.array_equal(picks, previous):
            break
        from scipy.sparse import csr_array, identity
        from scipy.sparse.linalg import splu

        P = csr_array((weight, (source, target)), shape=(len(choices), n))[picks]
        v = splu((identity(n) - P).tocsc()).solve(r[picks])
    return list(picks.tolist())
