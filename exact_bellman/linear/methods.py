"""The choice of method, and the substitution that confirms whatever it returns."""

from collections.abc import Sequence

from flint import fmpq

from ..errors import LimitError, confirm
from ..numbers import Exact, Vector
from .dense import solve_dense
from .elimination import eliminate
from .graphs import Rows, components, graph_of
from .integers import IntegerSystem
from .tearing import plan_tearing, solve_torn

MAX_ANSWER_BITS = 16 * 10**9  # 2 GB

MOST_DENSE = 100  # unknowns that FLINT solves faster than any sparse method gets started
MOST_IN_A_BLOCK = 12  # up to here, eliminating block by block keeps every number short
FEW_GUESSES = 64  # up to here, or up to 2√n, tearing beats lifting


def solve_fixed_point(rows: Rows, b: Sequence[Exact]) -> Vector:
    """The x with x = b + A x, confirmed by substitution."""
    x, holds = _by_best_method(rows, b)
    confirm(holds, "a solution of a linear system does not satisfy it")
    return x


def _by_best_method(rows: Rows, b: Sequence[Exact]) -> tuple[Vector, bool]:
    entries = [a for row in rows for _, a in row]
    rational = {*map(type, entries), *map(type, b)} <= {fmpq}
    small = rational and len(rows) <= MOST_DENSE
    blocks = [list(range(len(rows)))] if small else components(graph_of(rows))
    if rational:
        _refuse_too_long(rows, blocks)
    if not rational or (not small and max(map(len, blocks)) <= MOST_IN_A_BLOCK):
        x, _ = eliminate(rows, b, blocks)
        sums = (
            sum([a * x[j] for j, a in row], constant) for row, constant in zip(rows, b, strict=True)
        )
        return Vector(x), x == list(sums)
    system = IntegerSystem.of(rows, b)
    y = solve_dense(system) if small else _large(system)
    return Vector(y.numerators, y.denominator * system.scale), system.is_solved_by(y)


def _large(system: IntegerSystem) -> Vector:
    plan = plan_tearing(system.rows)
    if len(plan.guesses) > FEW_GUESSES and len(plan.guesses) ** 2 > 4 * len(system.rows):
        from .lifting import solve_lifted  # it imports SciPy

        if solution := solve_lifted(system):
            return solution
    return solve_torn(system, plan)


def _refuse_too_long(rows: Rows, blocks: Sequence[Sequence[int]]) -> None:
    """A denominator is about as long as the entries of all the blocks on the longest path."""
    bits = [0] * len(rows)
    for block in blocks:
        behind = own = 0
        for i in block:
            longest = 0
            for j, a in rows[i]:
                behind, longest = max(behind, bits[j]), max(longest, a.height_bits())
            own += longest
        for i in block:
            bits[i] = behind + own
    if (total := 2 * sum(bits)) > MAX_ANSWER_BITS:
        raise LimitError(
            f"the exact answer could take {total // (8 * 10**9):,} GB, and the limit is "
            f"{MAX_ANSWER_BITS // (8 * 10**9)} GB; use fewer states or shorter fractions"
        )
