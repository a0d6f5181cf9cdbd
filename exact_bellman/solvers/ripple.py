"""A policy improvement that travels.

The greedy step carries good news one state further, so a long corridor costs an evaluation for each
of its cells, and floats cannot see that far either. Here, as in Dijkstra's algorithm, each state's
better value is passed on at once to the states that lead to it. Values only improve, so the policy
that results is better than the one before.
"""

from collections.abc import Sequence
from heapq import heappop, heappush

from ..model import Choice, Table
from ..numbers import Vector
from .loops import sources_of
from .operators import backup_from
from .problem import Problem


def rippled(problem: Problem, v: Vector, chain: Sequence[Choice], tied: Table) -> list[Choice]:
    """A better policy than `chain`, whose value is v. The `tied` choices are greedy for v."""
    values, better, sources = list(v.numerators), list(chain), sources_of(problem.table)
    backup = backup_from(Vector(values, v.denominator), problem.gamma)
    sign = 1 if problem.minimize else -1
    waiting: list[tuple[object, int]] = []
    passed_on = set()

    def offer(i: int, choice: Choice) -> None:
        if i not in passed_on and (rank := sign * (q := backup(choice))) < sign * values[i]:
            values[i], better[i] = q, choice
            heappush(waiting, (rank, i))

    for i, choices in enumerate(tied):
        if chain[i] not in choices:
            offer(i, choices[0])
    while waiting:
        _, j = heappop(waiting)
        if j not in passed_on:
            passed_on.add(j)
            for i, choice in sources[j]:
                offer(i, choice)
    return better
