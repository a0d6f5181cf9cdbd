"""The least L with ‖Tᵐu − Tᵐv‖ ≤ L ‖u − v‖, whichever actions are taken.

Tu − Tv = γ P (u − v) for the P of some policy, and u − v is 0 in terminal states. So in the sup
norm weighted by w, the worst difference is w itself:

    L = γᵐ maxₛ (Mᵐ w)(s)/w(s),   where M x = maxₐ Pₐ x

In the span seminorm, max x − min x, it is γᵐ times Dobrushin's coefficient. Where episodes can
end, the span counts the 0 of the end, and L is that of the sup norm.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from ..errors import InputError, quoted, unknown
from ..model import MDP
from ..numbers import GAMMA, ONE, ZERO, Exact, Vector, names_in, substitute, to_sympy, whole_number
from ..numbers.ordering import depends_on, is_never_negative, largest
from ..numbers.vector import common_denominator
from ..solvers import Problem, Values
from ..solvers.result import Result
from ..solvers.sweeps import MAX_SWEEPS, last_two_sweeps, refuse_too_many, sweep_zero
from .episodes import episode_lengths, paying, why_endless
from .estimates import read_weights
from .norms import difference, highest, is_rational
from .results import can_end, live_states, problem_of, unit_weights
from .span import dobrushin

NORMS = ("sup", "weighted", "span")


class Witness(NamedTuple):
    u: Mapping[Hashable, Any]
    v: Mapping[Hashable, Any]

    def __repr__(self) -> str:
        return f"u\n{self.u!r}\nv\n{self.v!r}"


@dataclass(frozen=True, repr=False)
class Contraction(Result):
    norm: str
    steps: int
    scale: Vector  # the weights of the norm, with 0 in terminal states
    stretch: Exact = field(compare=False)  # the constant at γ = 1
    worst: Vector = field(compare=False)  # a difference u − v of size 1 that is stretched most

    @property
    def exact_constant(self) -> Exact:
        return self.problem.gamma**self.steps * self.stretch

    @cached_property
    def constant(self) -> Any:
        return to_sympy(self.exact_constant)

    @property
    def contracts(self) -> bool:
        """Is the constant below 1? A symbolic γ stands for every γ < 1."""
        if not names_in(self.exact_constant):
            return bool(self.exact_constant < 1)
        if names_in(self.problem.gamma) and is_never_negative(1 - self.stretch):
            return True
        raise depends_on(names_in(self.exact_constant))

    @cached_property
    def weights(self) -> Mapping[Hashable, Any]:
        """The weights of the norm."""
        return Values(self.model, self.scale)

    @cached_property
    def weighted(self) -> "Contraction | None":
        """The same in the norm weighted by episode length, where it contracts even at γ = 1.

        It is None unless every episode ends.
        """
        if why_endless(self.problem):
            return None
        return contraction_of(self.model, self.problem, "weighted", self.steps)

    @cached_property
    def witness(self) -> Witness | None:
        """u and v that attain the constant. If it is None, the constant is only a bound."""
        pair = self.exact_witness
        return None if pair is None else Witness(*(Values(self.model, x) for x in pair))

    @cached_property
    def exact_witness(self) -> tuple[Vector, Vector] | None:
        for base in self._bases():
            v = sweep_zero(self.problem, Vector(base))
            u = difference(v, -self.worst)
            if self.problem.is_linear or self.exact_constant == 0 or self._attained_by(u, v):
                return u, v
        return None

    def _bases(self) -> Iterator[list[Exact]]:
        """Guesses at a v for which T* takes the actions that stretch most.

        Far enough out along w, rewards no longer sway the choice, so the last one cannot fail
        in a sup norm. With γ a symbol it is the only one that serves for every γ.
        """
        problem, gamma = self.problem, self.problem.gamma
        if problem.is_linear or self.exact_constant == 0:
            yield [ZERO] * len(self.worst)
        choices = [choice for row in problem.choices for choice in row]
        chances = [p for choice in choices for _, p in choice.successors]
        rewards = [choice.reward for choice in choices]
        if any(map(names_in, chances + rewards)) or not is_rational(self.worst):
            return
        least_gap = ONE / common_denominator(chances) ** self.steps / self.worst.denominator
        far = (2 * (self.steps + 1) * max(map(abs, rewards)) / least_gap).ceil() / gamma**self.steps
        sign = -1 if problem.minimize else 1
        if gamma == GAMMA and not self._mixes:
            yield [sign * (far + 1) * x for x in self.worst]
        for size in () if names_in(gamma) else (0, 10, -10, 1000, -1000, sign * (far.ceil() + 1)):
            yield [size * x for x in self.worst]

    def _attained_by(self, u: Vector, v: Vector) -> bool:
        problem = self.problem
        if problem.gamma == GAMMA:  # one γ, as the best actions need not be the same for all
            problem = replace(problem, gamma=fmpq(1, 2))
            at = {"gamma": problem.gamma}
            u, v = (Vector.cleared([substitute(entry, at) for entry in x]) for x in (u, v))
        gap = difference(*(last_two_sweeps(problem, self.steps, x)[1] for x in (u, v)))
        size = highest(gap) + highest(-gap) if self._mixes else _largest_ratio(gap, self.scale)
        return bool(size == problem.gamma**self.steps * self.stretch)

    @property
    def _mixes(self) -> bool:
        return self.norm == "span" and not can_end(self.problem)


def contraction(
    model: MDP,
    policy: Any = None,
    *,
    norm: str = "sup",
    steps: Any = 1,
    weights: Any = None,
    gamma: Any = None,
) -> Contraction:
    """The Lipschitz constant of `steps` backups in the "sup", "weighted" or "span" norm.

    `weights` are those of the weighted norm; by default, the expected lengths of episodes.

    >>> chain = MDP.from_chain([["4/5", "1/5"], ["1/10", "9/10"]], [1, 0], gamma="1/2")
    >>> contraction(chain).constant, contraction(chain, norm="span").constant
    (1/2, 7/20)
    """
    return contraction_of(model, problem_of(model, policy, gamma), norm, steps, weights)


def contraction_of(
    model: MDP, problem: Problem, norm: Any = "sup", steps: Any = 1, weights: Any = None
) -> Contraction:
    if not isinstance(norm, str) or norm.lower() not in NORMS:
        raise unknown("norm", norm, NORMS)
    norm, steps = norm.lower(), whole_number(steps, "steps", least=1, most=MAX_SWEEPS)
    refuse_too_many(paying(problem, ZERO), steps)
    if weights is not None:
        if norm == "span":
            raise InputError("the span seminorm takes no weights")
        norm, w = "weighted", _positive_weights(model, problem, weights)
    elif norm == "weighted":
        w = episode_lengths(problem)
    else:
        w = unit_weights(problem)
    if norm == "span" and not can_end(problem):
        return Contraction(model, problem, norm, steps, w, *dobrushin(problem.choices, steps))
    _, carried = last_two_sweeps(paying(problem, ZERO), steps, w)
    # No chance of going on exceeds 1, whatever the symbols in the others are.
    stretch = ONE if norm != "weighted" and ONE in carried else _largest_ratio(carried, w)
    return Contraction(model, problem, norm, steps, w, stretch, w)


def _largest_ratio(x: Vector, w: Vector) -> Exact:
    return largest([a / b for a, b in zip(x, w, strict=True) if b != 0] or [ZERO])


def _positive_weights(model: MDP, problem: Problem, weights: Any) -> Vector:
    w = read_weights(model, problem, weights)
    for i in live_states(problem):
        if w.numerators[i] == 0:
            raise InputError(f"a norm needs positive weights, but {quoted(model.states[i])} has 0")
    return w
