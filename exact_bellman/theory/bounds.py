"""How far an estimate v is from the fixed point v̄ = T v̄: the bounds, and the truth.

With d = Tv − v, and the horizon H = 1/(1 − γ):

    ‖v − v̄‖ ≤ H ‖d‖                                        the residual bound
    Tv + (H − 1) min d  ≤  v̄  ≤  Tv + (H − 1) max d        MacQueen's bounds
    ‖v* − v_π‖ ≤ 2 (H − 1) ‖d‖                              the loss of a π that is greedy for v
    ‖vₖ − v̄‖ ≤ γᵏ ‖v₀ − v̄‖                                  the a priori bound

Where episodes can end, min d and max d count the 0 of the end. At γ = 1, if all of them do, the
longest expected length w(s) takes the place of H, and ‖vₖ − v̄‖ ≤ H (1 − 1/H)ᵏ ‖v₀ − v̄‖_w for
H = max w.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isqrt

from ..errors import LimitError, NoAnswerError
from ..numbers import ONE, ZERO, Exact, Vector
from ..numbers.ordering import largest
from ..progress import report
from ..solvers import Problem
from ..solvers.optimality import FixedPoint, fixed_point
from ..solvers.solution import greedy_choices
from ..solvers.sweeps import apply_operator, refuse_too_many
from .episodes import episode_lengths, why_endless
from .norms import difference, highest, over_a_number, sup_norm, weighted_norm
from .results import can_end, limit_of

MAX_KEPT = 25 * 10**7  # states × sweeps², since each sweep makes the numbers longer


@dataclass(frozen=True)
class Limit:
    """Where sweeps lead, and how fast. All estimates for one equation share it."""

    problem: Problem = field(hash=False)

    @cached_property
    def v(self) -> Vector:
        return limit_of(self.problem)

    @cached_property
    def can_end(self) -> bool:
        return can_end(self.problem)

    @cached_property
    def why_no_bound(self) -> str | None:
        reason = why_endless(self.problem) if self.problem.gamma == 1 else None
        return reason and (
            f"at γ = 1 there is no such bound: {reason}, so the operator contracts in no "
            "weighted sup norm; take γ < 1, or a policy whose episodes end"
        )

    @cached_property
    def lengths(self) -> Vector | None:
        """w at γ = 1, and None where there is a discount."""
        if self.why_no_bound:
            raise NoAnswerError(self.why_no_bound)
        return episode_lengths(self.problem) if self.problem.gamma == 1 else None

    @cached_property
    def horizon(self) -> Exact:
        if self.lengths is None:
            return 1 / (1 - self.problem.gamma)
        return largest([w for w in self.lengths if w != 0] or [ONE])

    @property
    def rate(self) -> Exact:
        """γ, or what takes its place at γ = 1."""
        return 1 - 1 / self.horizon


@dataclass(frozen=True)
class Estimate:
    """v, which is `sweep` sweeps on from `origin` if there is one."""

    limit: Limit
    v: Vector
    sweep: int = 0
    origin: "Estimate | None" = None

    @cached_property
    def backup(self) -> Vector:
        return apply_operator(self.limit.problem, self.v)

    @cached_property
    def residuals(self) -> Vector:
        return difference(self.backup, self.v)

    @cached_property
    def residual(self) -> Exact:
        return sup_norm(self.residuals)

    @property
    def bound(self) -> Exact:
        return self.limit.horizon * self.residual

    @cached_property
    def error(self) -> Exact:
        return sup_norm(difference(self.v, self.limit.v))

    @cached_property
    def lower(self) -> Vector:
        return self._extrapolated(-self._most(-self.residuals))

    @cached_property
    def upper(self) -> Vector:
        return self._extrapolated(self._most(self.residuals))

    @property
    def width(self) -> Exact:
        """The widest gap from `lower` to `upper`."""
        return (self.limit.horizon - 1) * (self._most(self.residuals) + self._most(-self.residuals))

    @property
    def a_priori(self) -> Exact:
        return self.limit.rate**self.sweep * (self.origin or self).distance

    @cached_property
    def distance(self) -> Exact:
        """What the a priori bound starts from."""
        if self.limit.lengths is None:
            return self.error
        gap = difference(self.v, self.limit.v)
        return self.limit.horizon * weighted_norm(gap, self.limit.lengths)

    @cached_property
    def worst_greedy(self) -> FixedPoint:
        """Of the policies that are greedy for v, the one that does worst."""
        problem = self._optimality()
        if self.limit.why_no_bound:
            raise NoAnswerError(self.limit.why_no_bound)
        tied = greedy_choices(problem, over_a_number(self.v))
        return fixed_point(replace(problem, table=tied, minimize=not problem.minimize))

    @cached_property
    def loss(self) -> Exact:
        return sup_norm(difference(self.worst_greedy.v, self.limit.v))

    @property
    def loss_bound(self) -> Exact:
        self._optimality()
        return 2 * (self.limit.horizon - 1) * self.residual

    def with_sweeps(self, count: int) -> list["Estimate"]:
        """This estimate as v₀, and then `count` sweeps."""
        refuse_too_many(self.limit.problem, count)
        if count > (most := isqrt(MAX_KEPT // len(self.v))):
            raise LimitError(f"at most {most:,} exact sweeps of this model can be listed")
        listed = [self]
        for k in range(1, count + 1):
            report(f"sweep {k:,} of {count:,}")
            listed.append(Estimate(self.limit, listed[-1].backup, k, self))
        return listed

    def _most(self, d: Vector) -> Exact:
        if not self.limit.can_end:
            return highest(d)
        return highest(Vector([*d.numerators, ZERO], d.denominator, d.symbol))

    def _extrapolated(self, residual: Exact) -> Vector:
        """Tv, plus this residual at each of the steps to come."""
        limit, table = self.limit, self.limit.problem.table
        horizons = [limit.horizon] * len(table) if limit.lengths is None else limit.lengths
        return Vector(
            [
                x + (horizon - 1) * residual if choices[0].outcomes else x
                for x, horizon, choices in zip(self.backup, horizons, table, strict=True)
            ]
        )

    def _optimality(self) -> Problem:
        if self.limit.problem.weights is not None:
            raise NoAnswerError("the loss of a greedy policy is against v*; leave out the policy")
        return self.limit.problem
