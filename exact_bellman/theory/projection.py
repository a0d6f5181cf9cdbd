"""Linear function approximation: v ≈ Φθ, fitted by least squares with state weights D.

    Π = Φ (ΦᵀDΦ)⁻¹ ΦᵀD                                          the projection
    Φθ′ = Π T^π Φθ, or θ′ = c + γ M θ, M = (ΦᵀDΦ)⁻¹ ΦᵀD P_π Φ     one projected backup

The TD fixed point θ* solves θ = c + γ M θ. Backups reach it from every start just when γ ρ(M) < 1,
which can fail although T^π contracts. An estimate's error has two parts:

    Φθ − v_π = (Φθ − Φθ*) + (Φθ* − v_π)                          iteration + approximation

Terminal states keep their values, and have no features.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import NoAnswerError
from ..model import MDP
from ..numbers import POSITIVE_INFINITY, ZERO, Exact, Vector, names_in, text, to_sympy
from ..numbers.algebraic import Real
from ..numbers.ordering import depends_on, is_never_negative, symbols_in
from ..solvers import Values
from ..solvers.conditions import Condition, nonzero
from ..solvers.operators import expected
from ..solvers.result import Result
from ..solvers.sweeps import sweep_zero
from .bounds import Estimate, Limit
from .estimates import read_v
from .features import read_coefficients, read_features, read_state_weights
from .matrices import Matrix, determinant, has_symbols, product, solution
from .norms import difference, is_finite, is_rational
from .results import Published, chain_of, problem_of
from .spectrum import Spectrum


@dataclass(frozen=True)
class Approximation:
    limit: Limit
    features: Matrix  # Φ
    weights: Vector  # the diagonal of D

    @staticmethod
    def of(model: MDP, limit: Limit, features: Any, weights: Any) -> "Approximation":
        problem = limit.problem
        chain_of(problem, "the projected operator")
        rows = read_features(model, problem, features)
        approximation = Approximation(limit, rows, read_state_weights(model, problem, weights))
        approximation.fit([[ZERO]] * len(rows))  # refuses dependent features
        return approximation

    @cached_property
    def normal_equations(self) -> tuple[Matrix, Matrix]:
        """ΦᵀD and ΦᵀDΦ. The scale of D cancels, so its numerators serve."""
        d = self.weights.numerators if is_rational(self.weights) else list(self.weights)
        weighted = [
            [x * w for x, w in zip(column, d, strict=True)]
            for column in zip(*self.features, strict=True)
        ]
        return weighted, product(weighted, self.features)

    def fit(self, columns: Matrix) -> Matrix:
        """(ΦᵀDΦ)⁻¹ ΦᵀD X."""
        weighted, gram = self.normal_equations
        fitted = solution(gram, product(weighted, columns))
        if fitted is None:
            raise NoAnswerError(
                "the features are linearly dependent on the states that have weight and are not "
                "terminal, so no one θ fits best; drop a feature"
            )
        return fitted

    def values(self, theta: Sequence[Exact]) -> Vector:
        """Φθ."""
        column = product(self.features, [[x] for x in theta])
        return sweep_zero(self.limit.problem, Vector([x for (x,) in column]))

    def project(self, v: Vector) -> Vector:
        if not is_finite(v):
            raise NoAnswerError("v is infinite at γ = 1, so it has no projection; take γ < 1")
        return self.values([x for (x,) in self.fit([[x] for x in v])])

    @cached_property
    def M(self) -> Matrix:
        columns = list(zip(*self.features, strict=True))
        chain = chain_of(self.limit.problem, "the projected operator")
        return self.fit([[expected(choice, column) for column in columns] for choice in chain])

    @cached_property
    def c(self) -> Matrix:
        rewards = Estimate(self.limit, sweep_zero(self.limit.problem)).residuals
        return self.fit([[r] for r in rewards])

    def onward(self, theta: Sequence[Exact]) -> Iterator[Sequence[Exact]]:
        """θ, and then each projected backup of it."""
        while True:
            yield theta
            pairs = zip(self.c, product(self.M, [[x] for x in theta]), strict=True)
            theta = [c + self.limit.problem.gamma * x for (c,), (x,) in pairs]

    @cached_property
    def system(self) -> Matrix:
        """I − γM."""
        gamma = self.limit.problem.gamma
        return [[int(i == j) - gamma * x for j, x in enumerate(m)] for i, m in enumerate(self.M)]

    @cached_property
    def solvable_where(self) -> tuple[Condition, ...]:
        """I − γM can be singular even where γ < 1."""
        found = nonzero(determinant(self.system)) if has_symbols(self.system) else []
        return tuple(c for c in found if not _holds_for_every_gamma(c.left - c.right))

    @cached_property
    def fixed_point(self) -> list[Exact]:
        if (theta := solution(self.system, self.c)) is None:
            raise NoAnswerError(
                f"at γ = {text(self.limit.problem.gamma)} the matrix I − γM is singular, so there "
                "is no single TD fixed point"
            )
        return [x for (x,) in theta]

    @cached_property
    def v(self) -> Vector:
        return self.values(self.fixed_point)

    @cached_property
    def best_fit(self) -> Vector:
        return self.project(self.limit.v)

    @cached_property
    def approximation_error(self) -> Vector:
        return difference(self.v, self.limit.v)

    @cached_property
    def radius(self) -> Real:
        """ρ(M)."""
        if not has_symbols(self.M):
            return Spectrum(self.M).radius()
        column = [row[0] for row in self.features]
        if len(self.M) == 1 and min(column) * max(column) >= 0:
            return self.M[0][0]  # one feature of one sign makes it positive
        raise depends_on(symbols_in(x for row in self.M for x in row))

    @property
    def diverges_above(self) -> Real:
        return POSITIVE_INFINITY if self.radius == 0 else 1 / self.radius

    @cached_property
    def converges(self) -> bool:
        gamma = self.limit.problem.gamma
        if gamma == 0:
            return True
        if has_symbols(self.M):
            raise depends_on(symbols_in(x for row in self.M for x in row))
        if not names_in(gamma):
            return Spectrum(self.M).is_within(1 / gamma)
        if self.radius > 1:
            raise NoAnswerError(
                f"that depends on γ: the backups converge just for γ < {text(self.diverges_above)}"
            )
        return True


def _holds_for_every_gamma(factor: Exact) -> bool:
    """Is it never 0 for 0 < γ < 1? An irreducible factor changes sign at each root."""
    return names_in(factor) == ("gamma",) and any(map(is_never_negative, (factor, -factor)))


@dataclass(frozen=True)
class Parts:
    of: Approximation
    theta: tuple[Exact, ...]

    @property
    def iteration(self) -> Vector:
        return difference(self.of.values(self.theta), self.of.v)

    @property
    def approximation(self) -> Vector:
        return self.of.approximation_error

    @property
    def total(self) -> Vector:
        return difference(self.of.values(self.theta), self.of.limit.v)


@dataclass(frozen=True, repr=False)
class ErrorSplit(Result):
    working: Parts

    iteration = Published("Φθ − Φθ*, which more backups remove if they converge.")
    approximation = Published("Φθ* − v_π, which only other features or weights remove.")
    total = Published("Φθ − v_π.")

    @property
    def exact_conditions(self) -> tuple[Condition, ...]:
        return super().exact_conditions + self.working.of.solvable_where


@dataclass(frozen=True, repr=False)
class Projection(Result):
    working: Approximation = field(hash=False)

    v = Published("Φθ*, the values at the TD fixed point.")
    best_fit = Published("Π v_π, the nearest that these features can come to v_π.")
    approximation_error = Published("Φθ* − v_π.")
    diverges_above = Published("1/ρ(M). Backups converge from every start just for γ below it.")

    @property
    def exact_conditions(self) -> tuple[Condition, ...]:
        return super().exact_conditions + self.working.solvable_where

    @property
    def fixed_point(self) -> tuple[Any, ...]:
        """The coefficients θ* of the TD fixed point."""
        return tuple(map(to_sympy, self.working.fixed_point))

    @property
    def factor(self) -> Any:
        """γ ρ(M), by which each backup scales the distance to θ* in the long run."""
        gamma, radius = self.problem.gamma, self.working.radius
        return self.gamma * to_sympy(radius) if names_in(gamma) else to_sympy(gamma * radius)

    @property
    def converges(self) -> bool:
        """Do projected backups converge from every start? A symbolic γ stands for every γ < 1."""
        return self.working.converges

    @cached_property
    def matrix(self) -> Any:
        """Π as a SymPy matrix, with zeros in the rows and columns of terminal states."""
        import sympy

        weighted, gram = self.working.normal_equations
        rows = product(self.working.features, solution(gram, weighted) or ())
        return sympy.ImmutableMatrix([list(map(to_sympy, row)) for row in rows])

    def project(self, v: Any) -> Mapping[Hashable, Any]:
        """Π v."""
        return Values(self.model, self.working.project(read_v(self.model, self.problem, v)))

    def iterates(self, start: Any) -> Iterator[tuple[Any, ...]]:
        """The coefficients θ₀ = `start`, θ₁, … as a lazy stream without end."""
        return (tuple(map(to_sympy, theta)) for theta in self.working.onward(self._read(start)))

    def split(self, coefficients: Any) -> ErrorSplit:
        """The error of the estimate Φθ in each state, in its two parts."""
        return ErrorSplit(self.model, self.problem, Parts(self.working, self._read(coefficients)))

    def _read(self, coefficients: Any) -> tuple[Exact, ...]:
        count = len(self.working.features[0])
        return tuple(read_coefficients(self.model, self.problem, coefficients, count))


def projection(
    model: MDP, features: Any, policy: Any = None, *, weights: Any = None, gamma: Any = None
) -> Projection:
    """The projected equation for a row of features in each state.

    `weights` are a number for each state, "uniform" (the default) or "stationary".

    >>> chain = MDP.from_chain([[0, 1], [0, 1]], [0, 0], gamma="0.9")
    >>> projected = projection(chain, [1, 2])
    >>> projected.factor, projected.converges, projected.diverges_above
    (27/25, False, 5/6)
    """
    problem = problem_of(model, policy, gamma)
    return Projection(model, problem, Approximation.of(model, Limit(problem), features, weights))
