"""Small dense matrices, as lists of rows. FLINT does the work unless an entry is a formula."""

from collections.abc import Sequence

from flint import fmpq_mat

from ..numbers import ZERO, Exact, Formula

Matrix = Sequence[Sequence[Exact]]


def has_symbols(*matrices: Matrix) -> bool:
    return any(isinstance(x, Formula) for matrix in matrices for row in matrix for x in row)


def product(A: Matrix, B: Matrix) -> Matrix:
    if not has_symbols(A, B):
        return (flint_matrix(A) * flint_matrix(B)).tolist()
    columns = list(zip(*B, strict=True))
    return [
        [sum((a * b for a, b in zip(row, column, strict=True)), ZERO) for column in columns]
        for row in A
    ]


def solution(A: Matrix, B: Matrix) -> Matrix | None:
    """The X with A X = B, or None if A is singular."""
    n = len(A)
    if not has_symbols(A, B):
        left = flint_matrix(A)
        return left.solve(flint_matrix(B)).tolist() if left.rank() == n else None
    rows = [[*a, *b] for a, b in zip(A, B, strict=True)]
    for k in range(n):
        found = next((i for i in range(k, n) if rows[i][k] != 0), None)
        if found is None:
            return None
        rows[k], rows[found] = rows[found], rows[k]
        pivot = [x / rows[k][k] for x in rows[k]]
        rows = [[x - row[k] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[k] = pivot
    return [row[n:] for row in rows]


def flint_matrix(A: Matrix) -> fmpq_mat:
    return fmpq_mat(len(A), len(A[0]), [x for row in A for x in row])
