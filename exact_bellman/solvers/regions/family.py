"""A model whose entries are rational functions of one symbol t, and a policy's advantages in it.

    A(s, a) = r(s, a) + γ Σ P(s′|s, a) v_π(s′) − v_π(s)

With v_π as polynomials over one denominator, each advantage is a polynomial over it too.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq, fmpq_poly, fmpz_poly

from ...errors import confirm
from ...model import Choice, Outcome
from ...numbers import ONE, ZERO, Exact, Formula, Vector, names_in, text
from ...numbers.algebraic import Real, vanishes
from ..evaluation import discounted_value
from ..problem import Problem
from ..recurrence import recurrent_classes
from .places import Place, top_and_bottom


class Fractions(NamedTuple):
    """Rational functions of t over one denominator."""

    tops: Sequence[fmpz_poly]
    bottom: fmpz_poly

    @staticmethod
    def of(values: Iterable[Exact]) -> "Fractions":
        return Fractions._common(list(map(top_and_bottom, values)))

    @staticmethod
    def of_vector(v: Vector) -> "Fractions":
        if not isinstance(v.denominator, fmpq_poly):
            return Fractions.of(v)
        polynomials = map(fmpq_poly, [*v.numerators, v.denominator])
        *tops, bottom = Fractions._common(
            [(p.numer(), fmpz_poly(p.denom())) for p in polynomials]
        ).tops
        return Fractions(tops, bottom)

    @staticmethod
    def _common(pairs: list[tuple[fmpz_poly, fmpz_poly]]) -> "Fractions":
        common = fmpz_poly(1)
        for _, bottom in pairs:
            common *= bottom // bottom.gcd(common)
        return Fractions([top * (common // bottom) for top, bottom in pairs], common)

    def with_positive_bottom(self) -> "Fractions":
        if self.bottom.degree() == 0:
            return self
        return Fractions([top * self.bottom for top in self.tops], self.bottom**2)


class Evaluation(NamedTuple):
    policy: tuple[int, ...]  # the number of a choice in each state
    v: Vector
    values: Fractions  # v again
    advantages: list[list[fmpz_poly]]  # times `values.bottom` and something positive


class Family:
    """The equation v = T v for each value of the symbol `name`."""

    def __init__(self, problem: Problem, name: str) -> None:
        self.problem, self.name, self.table = problem, name, problem.choices
        choices = [choice for row in self.table for choice in row]
        outcomes = [outcome for choice in choices for outcome in choice.outcomes]
        chances = dict.fromkeys(filter(names_in, (p for _, p, _ in outcomes)))
        paid = [r for _, _, r in outcomes] + [choice.reward for choice in choices]
        formulas = dict.fromkeys(filter(names_in, [problem.gamma, *chances, *paid]))

        self._poles = [(top_and_bottom(x)[1], f"{text(x)} divides by zero") for x in formulas]
        self._bounds = [(p, f"the probability {text(p)} is negative") for p in chances]
        if names_in(problem.gamma):
            self._bounds += [(problem.gamma, "γ is negative"), (1 - problem.gamma, "γ is above 1")]
        # Between the roots of these, the model stays valid or invalid, and keeps its graph.
        self.structure = [pole for pole, _ in self._poles if pole.degree() > 0]
        self.structure += [top_and_bottom(x)[0] for x, _ in self._bounds]

        self._moves_are_fixed = not self._bounds
        self._discount = Fractions.of([problem.gamma]).with_positive_bottom()
        self._entries = [
            [
                Fractions.of([c.reward, *(p for _, p in c.successors)]).with_positive_bottom()
                for c in row
            ]
            for row in self.table
        ]

    def fault(self, place: Place) -> str | None:
        """Why this is no MDP here, if it is not."""
        poles = (reason for pole, reason in self._poles if place.sign(pole) == 0)
        bounds = (reason for x, reason in self._bounds if place.sign_of(x) < 0)
        return next(poles, None) or next(bounds, None)

    def changes_shape_at(self, x: Real) -> bool:
        return any(vanishes(p, x) for p in self.structure)

    def converted(self, convert: Callable[[Exact], Exact]) -> Problem:
        """The problem with each entry converted, less the outcomes that then cannot happen."""

        def choice(c: Choice) -> Choice:
            if not c.outcomes:
                return Choice.terminal(convert(c.reward))
            outcomes = [Outcome(j, convert(p), convert(r)) for j, p, r in c.outcomes]
            return Choice.of(c.action, [o for o in outcomes if o.probability != 0])

        table = [list(map(choice, row)) for row in self.table]
        gamma = convert(self.problem.gamma)
        return replace(self.problem, table=table, weights=None, gamma=ONE if gamma == 1 else gamma)

    def evaluated(self, policy: tuple[int, ...]) -> Evaluation | None:
        """A policy's value and advantages; None if γ = 1 and it has an endless loop that pays."""
        chain = [row[k] for row, k in zip(self.table, policy, strict=True)]
        if self.problem.gamma == 1:
            for i in (i for members in recurrent_classes(chain) for i in members):
                if chain[i].reward != 0:
                    return None
                chain[i] = Choice.terminal(ZERO)
        v = self._value(chain)
        values = Fractions.of_vector(v)
        advantages = [
            [self._advantage(i, k, values) for k in range(len(row))]
            for i, row in enumerate(self.table)
        ]
        holds = not any(row[k] for row, k in zip(advantages, policy, strict=True))
        confirm(holds, "a closed form does not satisfy its Bellman equation")
        return Evaluation(policy, v, values, advantages)

    def _advantage(self, i: int, k: int, v: Fractions) -> fmpz_poly:
        (reward, *chances), scale = self._entries[i][k]
        (gamma,), gamma_scale = self._discount
        ahead = fmpz_poly()
        for p, (j, _) in zip(chances, self.table[i][k].successors, strict=True):
            ahead += p * v.tops[j]
        return gamma_scale * reward * v.bottom + gamma * ahead - gamma_scale * scale * v.tops[i]

    def _value(self, chain: list[Choice]) -> Vector:
        gamma = self.problem.gamma
        if not self._moves_are_fixed:
            return discounted_value(chain, gamma)
        # v is linear in the rewards, so each power of t is a system in rationals alone.
        tops, bottom = Fractions.of(choice.reward for choice in chain)
        by_power = [
            discounted_value(
                [c._replace(reward=fmpq(top[k])) for c, top in zip(chain, tops, strict=True)], gamma
            )
            for k in range(max(1, *map(len, tops)))
        ]
        polynomials = (fmpq_poly(list(terms)) for terms in zip(*by_power, strict=True))
        return Vector(
            [Formula.from_polynomials(self.name, p, fmpq_poly(bottom)) for p in polynomials]
        )
