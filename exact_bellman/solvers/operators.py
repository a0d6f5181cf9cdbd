"""The backup, and the greedy step.

    q(s, a) = r(s, a) + γ Σ P(s′|s, a) v(s′)

Both work on the numerators of v, so that no long fraction is ever reduced along the way.
"""

from collections.abc import Callable, Sequence
from typing import Any

from flint import fmpq, fmpq_poly, fmpz

from ..model import Choice, Table
from ..numbers import Exact, Vector, names_in
from .problem import Best

_LEADING_BITS = 256

Score = Callable[[Choice], Any]


def expected(choice: Choice, values: Sequence[Any]) -> Any:
    """Σ P(s′|s, a) v(s′)."""
    total: Any = 0
    for j, p in choice.successors:
        total += p * values[j]
    return total


def backup_from(v: Vector, gamma: Exact) -> Score:
    """The function from a choice to the numerator of its q, over the denominator of v."""
    values, scale = v.numerators, v.denominator
    if isinstance(scale, fmpq_poly):
        gamma = fmpq_poly([0, 1])
    return lambda choice: choice.reward * scale + gamma * expected(choice, values)


def q_value(choice: Choice, gamma: Exact, v: Vector) -> Exact:
    """q(s, a), in lowest terms."""
    if isinstance(v.denominator, fmpq_poly) and any(
        names_in(x) for o in choice.outcomes for x in o
    ):
        return backup_from(Vector(list(v)), gamma)(choice)  # it has symbols that v has not
    return v.over_denominator(backup_from(v, gamma)(choice))


def keep_best(table: Table, score: Score, best: Best = max) -> Table:
    """Each state's choices of the best score, with every tie."""
    kept = []
    for choices in table:
        if len(choices) > 1:
            scores = [score(choice) for choice in choices]
            top = best(scores)
            choices = [choice for choice, x in zip(choices, scores, strict=True) if x == top]
        kept.append(choices)
    return kept


def greedy(table: Table, v: Vector, gamma: Exact, best: Best = max) -> Table:
    """Each state's choices of the best q, with every tie."""
    if isinstance(v.denominator, fmpz) and v.denominator.bit_length() > 16 * _LEADING_BITS:
        shift = v.denominator.bit_length() - _LEADING_BITS
        rough = backup_from(
            Vector([x >> shift for x in v.numerators], v.denominator >> shift), gamma
        )
        table = [_contenders(choices, rough, best) for choices in table]
    return keep_best(table, backup_from(v, gamma), best)


def _contenders(choices: Sequence[Choice], rough: Score, best: Best) -> Sequence[Choice]:
    """The leading bits of a long v rule most choices out: the rest move q by under |r| + 1."""
    scores = list(map(rough, choices))
    if not all(isinstance(score, fmpq) for score in scores):
        return choices
    top, doubt = best(scores), 2 * max([abs(choice.reward) for choice in choices]) + 2
    return [c for c, score in zip(choices, scores, strict=True) if abs(score - top) <= doubt]


def improved(chain: Sequence[Choice], tied: Table) -> list[Choice] | None:
    """A policy among the `tied` choices that changes only where it must; None if nowhere."""
    if all(choice in choices for choice, choices in zip(chain, tied, strict=True)):
        return None
    return [c if c in choices else choices[0] for c, choices in zip(chain, tied, strict=True)]
