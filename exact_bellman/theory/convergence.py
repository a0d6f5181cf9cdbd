"""`error_bounds` for one estimate, and `convergence` for each sweep in turn."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import NoAnswerError
from ..model import MDP
from ..numbers import ZERO, whole_number
from ..solvers.result import Result
from ..solvers.solution import policy_from
from ..solvers.sweeps import MAX_SWEEPS
from .bounds import Estimate, Limit
from .contraction import Contraction, contraction_of
from .estimates import read_v
from .needed import Needed, read_epsilon
from .results import Published, problem_of


@dataclass(frozen=True, repr=False)
class ErrorBounds(Result):
    """Norms are sup norms. At γ = 1 the longest expected episode stands for 1/(1 − γ)."""

    working: Estimate

    v = Published("The estimate.")
    residuals = Published("Tv − v.")
    residual = Published("‖Tv − v‖.")
    bound = Published("‖Tv − v‖/(1 − γ), which `error` cannot exceed.")
    error = Published("The true distance from v to the fixed point.")
    lower = Published("MacQueen's lower bound on the fixed point, in each state.")
    upper = Published("MacQueen's upper bound on the fixed point, in each state.")
    width = Published("The widest gap from `lower` to `upper`. It bounds `loss` too.")
    a_priori = Published("γᵏ times the error of v₀, where this is sweep k.")
    loss = Published("The most that `greedy_policy` falls short of v*, in any state.")
    loss_bound = Published("2γ ‖Tv − v‖/(1 − γ).")

    @property
    def sweep(self) -> int:
        return self.working.sweep

    @cached_property
    def greedy_policy(self) -> Mapping[Hashable, Any]:
        """A policy that is greedy for v. Where actions tie, the one that loses most."""
        return policy_from(self.model, self.working.worst_greedy.chain)

    def sweeps_needed(self, epsilon: Any) -> Needed:
        """How many more sweeps bring the error down to ε."""
        return Needed(self.model, self.problem, self.working, read_epsilon(epsilon))


@dataclass(frozen=True, repr=False)
class Convergence(Result):
    contraction: Contraction
    sweeps: tuple[ErrorBounds, ...] = field(hash=False)  # for v₀, v₁, …
    needed: Needed | None  # from v₀, if an ε was given


def error_bounds(model: MDP, v: Any, policy: Any = None, *, gamma: Any = None) -> ErrorBounds:
    """What the residual of an estimate proves about its error, and what that error is.

    >>> chain = MDP.from_chain([["4/5", "1/5"], ["1/10", "9/10"]], [1, 0], gamma="1/2")
    >>> bounds = error_bounds(chain, [1, 0])
    >>> bounds.residual, bounds.bound, bounds.error
    (2/5, 4/5, 9/13)
    """
    problem = problem_of(model, policy, gamma)
    estimate = Estimate(Limit(problem), read_v(model, problem, v))
    if estimate.limit.why_no_bound:
        raise NoAnswerError(estimate.limit.why_no_bound)
    return ErrorBounds(model, problem, estimate)


def convergence(
    model: MDP,
    policy: Any = None,
    *,
    sweeps: Any = 10,
    start: Any = None,
    norm: str = "sup",
    steps: Any = 1,
    epsilon: Any = None,
    gamma: Any = None,
) -> Convergence:
    """The contraction constant, and the error bounds of v₀ = `start` and each sweep after it.

    Residuals and true errors are there even where, at γ = 1, the bounds are not.
    """
    problem = problem_of(model, policy, gamma)
    sweeps = whole_number(sweeps, "sweeps", most=MAX_SWEEPS)
    first = Estimate(Limit(problem), read_v(model, problem, ZERO if start is None else start))
    needed = None if epsilon is None else Needed(model, problem, first, read_epsilon(epsilon))
    constant = contraction_of(model, problem, norm, steps)
    listed = tuple(ErrorBounds(model, problem, v) for v in first.with_sweeps(sweeps))
    return Convergence(model, problem, constant, listed, needed)
