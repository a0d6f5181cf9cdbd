"""Where a closed form holds. Cancelling can hide a point, as p/p hides p = 0."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..linear import components
from ..linear.elimination import eliminate
from ..linear.graphs import graph_of
from ..numbers import ZERO, Exact, Formula, names_in, to_sympy
from ..numbers.formula import quotient
from .problem import Problem
from .recurrence import recurrent_classes

_REVERSED = {">=": "<=", ">": "<", "!=": "!="}


class Condition(NamedTuple):
    left: Exact
    relation: str  # one of >=, >, <=, < and !=
    right: Exact

    def sympy(self) -> Any:
        from sympy import Rel

        return Rel(to_sympy(self.left), to_sympy(self.right), self.relation)


def conditions(
    problem: Problem, *, limit: bool = True, same_graph: bool = False
) -> tuple[Condition, ...]:
    """What the symbols must satisfy for a fixed point or, without `limit`, for a sweep.

    With `same_graph`, no move may vanish: that could close a loop or split a class.
    """
    outcomes = [o for choices in problem.table for choice in choices for o in choice.outcomes]
    chances = [p for _, p, _ in outcomes] + [p for mix in problem.weights or () for _, p in mix]
    chances = list(dict.fromkeys(filter(names_in, chances)))
    # Actions are compared for 0 < γ < 1, and more of them may tie at its ends.
    at_an_end = ">=" if problem.is_linear else ">"
    found = [(problem.gamma, at_an_end), (1 - problem.gamma, ">" if limit else at_an_end)]
    found += [(p, ">" if same_graph else ">=") for p in chances]
    paid = [r for _, _, r in outcomes] + [choices[0].reward for choices in problem.table]
    for reward in dict.fromkeys(filter(names_in, paid)):
        found += [(factor, "!=") for factor in _may_vanish(1 / reward)]
    if limit and chances and problem.gamma == 1 and not same_graph:
        found += _same_loops(problem, chances)
    return tuple(dict.fromkeys(_solved(x, relation) for x, relation in found if names_in(x)))


def nonzero(value: Exact) -> list[Condition]:
    """That a formula does not vanish, factor by factor."""
    return [_solved(factor, "!=") for factor in _may_vanish(value)]


def _same_loops(problem: Problem, chances: list[Exact]) -> list[tuple[Exact, str]]:
    """At γ = 1, no new loop may close, and none that pays may be cut off."""
    if problem.is_linear:
        chain = [choices[0] for choices in problem.choices]
        recurrent = {i for members in recurrent_classes(chain) for i in members}
        if all(chain[i].reward == 0 for i in recurrent):
            rows = [() if i in recurrent else c.successors for i, c in enumerate(chain)]
            _, determinants = eliminate(rows, [ZERO] * len(rows), components(graph_of(rows)))
            return [(factor, "!=") for d in determinants for factor in _may_vanish(d)]
    return [(p, ">") for p in chances]


def _may_vanish(value: Exact) -> Iterator[Formula]:
    """The irreducible factors of the top, less those in one symbol that have no real root."""
    for part, _ in value.top.factor()[1] if isinstance(value, Formula) else ():
        factor = quotient(value.names, part, part.context().constant(1))
        roots = len(factor.names) > 1 or factor.polynomials()[0].complex_roots()
        if roots is True or any(root.imag == 0 for root, _ in roots):
            yield factor


def _solved(x: Formula, relation: str) -> Condition:
    """`x relation 0`, as p ≤ 1 rather than 1 − p ≥ 0 where x is linear in one symbol."""
    if len(x.names) > 1 or x.top.total_degree() != 1 or not x.bottom.is_constant():
        return Condition(x, relation, ZERO)
    top, _ = x.polynomials()
    relation = relation if top[1] > 0 else _REVERSED[relation]
    return Condition(Formula.symbol(x.names[0]), relation, -top[0] / top[1])
