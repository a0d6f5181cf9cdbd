"""Norms, and the comparisons behind them.

    ‖x‖ = max |x(s)|        ‖x‖_w = max |x(s)|/w(s)

With γ a symbol, the largest entry is the one that is largest for all 0 < γ < 1, if there is one.
"""

from collections.abc import Iterable

from flint import fmpq, fmpq_poly

from ..errors import NoAnswerError, listing
from ..numbers import ONE, ZERO, Exact, Formula, Infinite, Vector, names_in
from ..numbers.isolation import isolating_intervals


def difference(u: Vector, v: Vector) -> Vector:
    """u − v."""
    if not (is_rational(u) and is_rational(v)):
        return Vector.cleared([x - y for x, y in zip(u, v, strict=True)])
    pairs = zip(u.numerators, v.numerators, strict=True)
    ratio = fmpq(u.denominator, v.denominator)
    return Vector([x * ratio.q - y * ratio.p for x, y in pairs], u.denominator * ratio.q)


def is_rational(x: Vector) -> bool:
    return not any(isinstance(entry, Formula | Infinite | fmpq_poly) for entry in x.numerators)


def is_finite(x: Vector) -> bool:
    return not any(isinstance(entry, Infinite) for entry in x.numerators)


def over_a_number(v: Vector) -> Vector:
    """Without a polynomial as its denominator, so that its numerators mix with any formula."""
    return v if is_rational(v) else Vector(list(v))


def highest(x: Vector) -> Exact:
    return x.over_denominator(max(x.numerators)) if is_rational(x) else largest(x)


def sup_norm(x: Vector) -> Exact:
    if is_rational(x):
        return x.over_denominator(max(map(abs, x.numerators)))
    return largest(signed for entry in x for signed in (entry, -entry))


def weighted_norm(x: Vector, w: Vector) -> Exact:
    """Terminal states have weight 0, and are left out."""
    ratios = [a / b for a, b in zip(x, w, strict=True) if b != 0]
    return sup_norm(Vector(ratios or [ZERO]))


def largest(values: Iterable[Exact]) -> Exact:
    distinct = list(values)
    symbols = symbols_in(distinct)
    if not symbols:
        return max(distinct)
    distinct = list(dict.fromkeys(distinct))
    if len(distinct) > 1 and symbols != {"gamma"}:
        raise depends_on(symbols)
    top = distinct[0]
    for value in distinct[1:]:
        if _is_negative_near_zero(top - value):
            top = value
    if not all(is_never_negative(top - value) for value in distinct):
        raise depends_on(symbols)
    return top


def is_never_negative(x: Exact) -> bool:
    """Is x ≥ 0, for every 0 < γ < 1 if it is a formula in γ?"""
    if not isinstance(x, Formula):
        return bool(x >= 0)
    if x.names != ("gamma",):
        raise depends_on(x.names)
    return not _is_negative_near_zero(x) and not any(map(_changes_sign, x.polynomials()))


def symbols_in(values: Iterable[Exact]) -> set[str]:
    return {name for value in values for name in names_in(value)}


def depends_on(symbols: Iterable[str]) -> NoAnswerError:
    names = listing("γ" if name == "gamma" else name for name in sorted(symbols))
    return NoAnswerError(
        f"the answer needs a sign or a largest entry, which may depend on the value of {names}; "
        "give a value"
    )


def _is_negative_near_zero(x: Exact) -> bool:
    if not isinstance(x, Formula):
        return bool(x < 0)
    top, bottom = (next(c for c in part.coeffs() if c != 0) for part in x.polynomials())
    return bool(top * bottom < 0)


def _changes_sign(polynomial: fmpq_poly) -> bool:
    """Has it a root of odd multiplicity with 0 < γ < 1?"""
    return any(
        power % 2 and any(isolating_intervals(factor, ZERO, ONE))
        for factor, power in polynomial.numer().factor_squarefree()[1]
    )
