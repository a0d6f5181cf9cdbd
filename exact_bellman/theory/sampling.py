"""Three kinds of backup, by the mean and variance of what each moves V(s) towards.

    dynamic programming   (T^π V)(s)        no variance, and biased while V is wrong
    TD(0)                 R + γ V(S′)       the same mean, with the variance of one step
    Monte Carlo           the return G      the mean v_π, with the variance of the whole episode

The TD error is the TD target less V(s). The return's variance solves σ² = θ + γ² P_π σ², where θ
is the variance of the TD target at V = v_π.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import NoAnswerError
from ..model import MDP, Choice
from ..numbers import ZERO, Exact, Vector
from ..solvers import Problem
from ..solvers.evaluation import evaluate
from ..solvers.recurrence import recurrent_classes
from ..solvers.result import Result
from ..solvers.total_reward import names
from .bounds import Estimate, Limit
from .estimates import read_v
from .norms import is_finite, over_a_number
from .results import Published, chain_of, problem_of


@dataclass(frozen=True)
class Moments:
    estimate: Estimate

    @staticmethod
    def of(limit: Limit, v: Vector | None) -> "Moments":
        chain_of(limit.problem, "a sampled backup")
        if v is None and not is_finite(limit.v):
            raise NoAnswerError("v is infinite at γ = 1; give a finite estimate, or take γ < 1")
        return Moments(Estimate(limit, over_a_number(limit.v) if v is None else v))

    @property
    def td_target_mean(self) -> Vector:
        return self.estimate.backup

    @property
    def td_error_mean(self) -> Vector:
        return self.estimate.residuals

    @cached_property
    def td_target_variance(self) -> Vector:
        return _one_step_variance(self.estimate.limit.problem, self.estimate.v)

    @property
    def td_error_variance(self) -> Vector:
        return self.td_target_variance

    @property
    def return_mean(self) -> Vector:
        return self.estimate.limit.v

    @cached_property
    def return_variance(self) -> Vector:
        problem = self.estimate.limit.problem
        chain = chain_of(problem, "the return")
        if problem.gamma == 1:
            looping = [i for members in recurrent_classes(chain) for i in members]
            if paid := [i for i in looping if any(o.reward != 0 for o in chain[i].outcomes)]:
                raise NoAnswerError(
                    f"at γ = 1 the return has no variance: {names(problem.states, paid)} can pay "
                    "again and again for ever; take γ < 1"
                )
        theta = _one_step_variance(problem, over_a_number(self.return_mean))
        steps = [c._replace(reward=x + ZERO) for c, x in zip(chain, theta.numerators, strict=True)]
        total = over_a_number(evaluate(steps, problem.gamma**2, problem.states))
        return Vector.cleared(total.numerators, total.denominator * theta.denominator)


@dataclass(frozen=True, repr=False)
class SampledBackups(Result):
    working: Moments

    td_target_mean = Published("E[R + γ V(S′)], which is the backup of dynamic programming.")
    td_target_variance = Published("The variance of R + γ V(S′).")
    td_error_mean = Published("E[R + γ V(S′) − V(s)], which is the Bellman residual.")
    td_error_variance = Published("The same as the variance of the TD target.")
    return_mean = Published("v_π, whatever the estimate.")
    return_variance = Published("The variance of the discounted return.")


def sampled_backups(
    model: MDP, v: Any = None, policy: Any = None, *, gamma: Any = None
) -> SampledBackups:
    """Means and variances from each state, for the estimate v or else for v_π itself.

    >>> coin = MDP([("s", "flip", "end", "1/2", 0), ("s", "flip", "s", "1/2", 1)], terminal=["end"])
    >>> backups = sampled_backups(coin, 0, gamma=1)
    >>> backups.td_target_variance["s"], backups.return_variance["s"]
    (1/4, 2)
    """
    problem = problem_of(model, policy, gamma)
    estimate = None if v is None else read_v(model, problem, v)
    return SampledBackups(model, problem, Moments.of(Limit(problem), estimate))


def _one_step_variance(problem: Problem, v: Vector) -> Vector:
    """E[X²] − E[X]² for X = R + γ v(S′), on the numerators of v."""

    def variance(choice: Choice) -> Exact:
        mean = square = ZERO
        for j, p, reward in choice.outcomes:
            x = reward * v.denominator + (0 if j is None else problem.gamma * v.numerators[j])
            mean, square = mean + p * x, square + p * x * x
        return square - mean * mean

    return Vector.cleared([variance(row[0]) for row in problem.choices], v.denominator**2)
