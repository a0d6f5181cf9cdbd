"""The choice of method, and the substitution that confirms whatever it returns."""

from collections.abc import Sequence

from flint import fmpq

from ..errors import confirm
from ..numbers import Exact, Vector
from .dense import solve_dense
from .elimination import eliminate
from .graphs import Rows, components, graph_of


def solve_fixed_point(rows: Rows, b: Sequence[Exact]) -> Vector:
    """The x with x = b + A x, confirmed by substitution."""
    x = _by_best_method(rows, b)
    confirm(satisfies(rows, b, x), "a solution of a linear system does not satisfy it")
    return x


def satisfies(rows: Rows, b: Sequence[Exact], x: Vector) -> bool:
    """Is x = b + A x?"""
    values = x.numerators
    return all(
        sum([a * values[j] for j, a in row], constant * x.denominator) == value
        for row, constant, value in zip(rows, b, values, strict=True)
    )


def _by_best_method(rows: Rows, b: Sequence[Exact]) -> Vector:
    rational = all(type(x) is fmpq for x in b) and all(
        type(a) is fmpq for row in rows for _, a in row
    )
    if rational:
        return solve_dense(rows, b)
    return Vector(eliminate(rows, b, components(graph_of(rows)))[0])
