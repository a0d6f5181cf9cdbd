"""FLINT's dense solver."""

from collections.abc import Sequence

from flint import fmpq_mat

from ..numbers import Exact, Vector
from .graphs import Rows


def solve_dense(rows: Rows, b: Sequence[Exact]) -> Vector:
    """The solution of (I − A) x = b."""
    n = len(rows)
    matrix = fmpq_mat(n, n)
    for i, row in enumerate(rows):
        matrix[i, i] = 1
        for j, a in row:
            matrix[i, j] = 1 - a if i == j else -a
    numerators, denominator = matrix.solve(fmpq_mat(n, 1, list(b))).numer_denom()
    return Vector(numerators.entries(), denominator)
