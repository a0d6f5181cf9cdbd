"""The least number of sweeps that brings the error down to ε: by each bound, and in truth."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from flint import fmpq, fmpz

from ..errors import InputError, LimitError, NoAnswerError, located, quoted
from ..numbers import Exact, Vector, exact, names_in, to_sympy
from ..numbers.ordering import depends_on, symbols_in
from ..progress import report
from ..solvers.result import Result
from ..solvers.sweeps import MAX_SWEEPS, apply_operator, last_two_sweeps
from .bounds import Estimate
from .norms import difference, is_finite, sup_norm

MAX_TERMS = 2 * 10**7  # transitions × sweeps


@dataclass(frozen=True, repr=False)
class Needed(Result):
    start: Estimate
    exact_epsilon: Exact

    @property
    def epsilon(self) -> Any:
        return to_sympy(self.exact_epsilon)

    @cached_property
    def guaranteed(self) -> int:
        """The least k with γᵏ ‖Tv₀ − v₀‖/(1 − γ) ≤ ε, which takes no knowledge of the answer."""
        return least_power(self.start.limit.rate, self.start.bound, self.exact_epsilon)

    @cached_property
    def a_priori(self) -> int:
        """The least k with γᵏ ‖v₀ − v̄‖ ≤ ε."""
        return least_power(self.start.limit.rate, self.start.distance, self.exact_epsilon)

    @cached_property
    def actual(self) -> int:
        """The least k with ‖vₖ − v̄‖ ≤ ε. T never expands, so later sweeps are as close."""
        problem, target, epsilon = self.problem, self.start.limit.v, self.exact_epsilon
        if not is_finite(target):
            raise NoAnswerError("v is infinite at γ = 1, so no sweep comes within ε of it")
        choices = [choice for row in problem.choices for choice in row]
        entries = [x for c in choices for x in (c.reward, *(p for _, p in c.successors))]
        if symbols := symbols_in([problem.gamma, *entries, *self.start.v]):
            raise depends_on(symbols)
        most = min(MAX_SWEEPS, MAX_TERMS // len(entries))
        # Sweeps rounded to 1/unit stay short, and k of them drift by less than k/unit.
        unit = fmpz(2) ** 80 * (1 / epsilon).ceil()
        v, near = _rounded_down(self.start.v, unit), _rounded_down(target, unit)
        for k in range(most + 1):
            report(f"sweep {k:,}")
            error, drift = sup_norm(difference(v, near)), fmpq(k + 2, unit)
            if abs(error - epsilon) <= drift:
                _, v_k = last_two_sweeps(problem, k, self.start.v)
                error = sup_norm(difference(v_k, target))
            if error <= epsilon:
                return k
            v, before = _rounded_down(apply_operator(problem, v), unit), v
            if v.numerators == before.numerators and error - epsilon > fmpq(most + 2, unit):
                break  # at γ = 1, sweeps can settle on another solution of v = T v
        raise LimitError(f"the error is still above ε after {most:,} sweeps; take a larger ε")


def read_epsilon(raw: Any) -> Exact:
    with located("epsilon"):
        epsilon = exact(raw)
    if not isinstance(epsilon, fmpq) or epsilon <= 0:
        raise InputError(f"epsilon must be a number above 0, not {quoted(raw)}")
    return epsilon


def least_power(rate: Exact, size: Exact, epsilon: Exact) -> int:
    """The least k with rateᵏ · size ≤ ε, for 0 ≤ rate < 1: ⌈log(ε/size)/log rate⌉."""
    if not names_in(size) and size <= epsilon:
        return 0
    if symbols := symbols_in([rate, size]):
        raise depends_on(symbols)
    if rate == 0:
        return 1
    from mpmath.ctx_iv import MPIntervalContext

    goal, intervals = epsilon / size, MPIntervalContext()  # its precision is its own
    for doublings in count():
        intervals.prec = (64 + 2 * int((1 / (1 - rate)).ceil().bit_length())) << doublings
        top, bottom = (intervals.log(intervals.mpf(int(x.p)) / int(x.q)) for x in (goal, rate))
        low, high = max(int((top / bottom).a), 0), int((top / bottom).b)
        if high - low <= 1 and high * (rate.q.bit_length() - 1) <= goal.q.bit_length():
            # Here rateᵏ may equal the goal, which no interval settles, and it is short enough.
            return next(k for k in count(low) if rate**k <= goal)
        if low == high and (top / bottom).a > low:
            break
    return low + 1


def _rounded_down(v: Vector, unit: fmpz) -> Vector:
    return Vector([fmpq(x).p * unit // (fmpq(x).q * v.denominator) for x in v.numerators], unit)
