"""The Neumann series of a policy's value:

    v_π = (I − γP_π)⁻¹ r_π = Σₖ γᵏ P_πᵏ r_π        ‖Σ_{k ≥ n} γᵏ P_πᵏ r_π‖ ≤ γⁿ ‖r_π‖/(1 − γ)

Term k is the expected discounted reward of step k. A terminal state's value counts, discounted
once, with the step that enters it. So the first n terms add up to sweep n, and term k is what
sweep k + 1 adds.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..model import MDP
from ..numbers import Exact, Vector, whole_number
from ..solvers import Values
from ..solvers.result import Result
from ..solvers.sweeps import MAX_SWEEPS, last_two_sweeps, refuse_too_many, sweep_zero
from .bounds import Estimate, Limit
from .needed import Needed, read_epsilon
from .norms import difference, sup_norm
from .results import Published, chain_of, problem_of


@dataclass(frozen=True)
class Series:
    zero: Estimate  # the empty sum
    count: int

    @staticmethod
    def of(limit: Limit, terms: Any) -> "Series":
        chain_of(limit.problem, "the Neumann series")
        count = whole_number(terms, "terms", most=MAX_SWEEPS)
        refuse_too_many(limit.problem, count)
        return Series(Estimate(limit, sweep_zero(limit.problem)), count)

    def terms(self) -> list[Vector]:
        return [partial.residuals for partial in self.zero.with_sweeps(self.count)[:-1]]

    def term(self, k: int) -> Vector:
        return Estimate(self.zero.limit, last_two_sweeps(self.zero.limit.problem, k)[1]).residuals

    @cached_property
    def partial_sum(self) -> Vector:
        return last_two_sweeps(self.zero.limit.problem, self.count)[1]

    @cached_property
    def tail(self) -> Vector:
        return difference(self.zero.limit.v, self.partial_sum)

    @property
    def error(self) -> Exact:
        return sup_norm(self.tail)

    @property
    def bound(self) -> Exact:
        return self.zero.limit.rate**self.count * self.zero.bound


@dataclass(frozen=True, repr=False)
class Neumann(Result):
    working: Series

    partial_sum = Published("The sum of the terms before the cut.")
    tail = Published("The sum of all the other terms, in each state.")
    error = Published("The sup norm of the tail.")
    bound = Published("γⁿ ‖r_π‖/(1 − γ), which `error` cannot exceed.")

    @cached_property
    def terms(self) -> tuple[Mapping[Hashable, Any], ...]:
        """The terms of the partial sum."""
        return tuple(Values(self.model, x) for x in self.working.terms())

    def terms_needed(self, epsilon: Any) -> Needed:
        """How many terms leave a tail of at most ε."""
        return Needed(self.model, self.problem, self.working.zero, read_epsilon(epsilon))


def neumann(model: MDP, policy: Any = None, *, terms: Any, gamma: Any = None) -> Neumann:
    """The series, cut after the terms k = 0, …, terms − 1.

    >>> chain = MDP.from_chain([["4/5", "1/5"], ["1/10", "9/10"]], [1, 0], gamma="1/2")
    >>> series = neumann(chain, terms=2)
    >>> series.partial_sum[0], series.tail[0], series.bound
    (7/5, 19/65, 1/2)
    """
    problem = problem_of(model, policy, gamma)
    return Neumann(model, problem, Series.of(Limit(problem), terms))
