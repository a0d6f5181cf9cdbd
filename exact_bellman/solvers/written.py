"""One backup with all of its numbers, to be written out."""

from collections.abc import Callable
from typing import NamedTuple

from ..model import Choice
from ..numbers import ZERO, Exact, Vector
from .operators import q_value
from .problem import Problem

Lookup = Callable[[int], Exact]


class WrittenChoice(NamedTuple):
    """q = reward + γ Σ p·v(s′), and the policy's weight on it, if there is a policy."""

    choice: Choice
    weight: Exact
    ahead: tuple[Exact, ...]  # v(s′) of each successor
    q: Exact


class WrittenBackup(NamedTuple):
    state: int
    choices: tuple[WrittenChoice, ...]
    value: Exact


def written_backup(problem: Problem, i: int, v: Lookup, only: int | None = None) -> WrittenBackup:
    """(T v)(i), or q of the choice `only`."""

    def written(k: int, weight: Exact = None) -> WrittenChoice:
        choice = problem.table[i][k]
        ahead = tuple(v(j) for j, _ in choice.successors)
        future = sum((p * x for (_, p), x in zip(choice.successors, ahead, strict=True)), ZERO)
        return WrittenChoice(choice, weight, ahead, choice.reward + problem.gamma * future)

    if only is not None or problem.weights is None:
        choices = tuple(map(written, range(len(problem.table[i])) if only is None else [only]))
        return WrittenBackup(i, choices, problem.best(choice.q for choice in choices))
    choices = tuple(written(k, weight) for k, weight in problem.weights[i])
    return WrittenBackup(i, choices, sum((c.weight * c.q for c in choices), ZERO))


def seen_from(i: int, before: Vector, after: Vector, in_place: bool) -> Lookup:
    """The values that state i's backup reads in the sweep from `before` to `after`."""
    return lambda j: after[j] if in_place and j < i else before[j]


def q_between(
    problem: Problem, before: Vector | None, after: Vector, in_place: bool = False
) -> Callable[[int, int], Exact]:
    """q of choice k in state i, as the sweep from `before` to `after` finds it. Sweep 0 has 0."""

    def q(i: int, k: int) -> Exact:
        if before is None:
            return ZERO
        if not in_place:
            return q_value(problem.table[i][k], problem.gamma, before)
        return written_backup(problem, i, seen_from(i, before, after, in_place), k).value

    return q
