"""A vector as numerators over one denominator, reduced to lowest terms only where it is read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from flint import fmpq, fmpq_poly, fmpz

from .formula import Exact, Formula
from .symbolic import rational, to_sympy

_BATCH = 256


class Vector:
    """Entry i is numerators[i]/denominator.

    The numerators are integers over an integer, polynomials in `symbol` over a polynomial, or
    any exact values over the int 1. Sums and comparisons of numerators need no long gcd.
    """

    __slots__ = ("_bottoms", "_divisors", "_reduced", "denominator", "numerators", "symbol")

    def __init__(
        self, numerators: Sequence[Any], denominator: Any = 1, symbol: str = "gamma"
    ) -> None:
        self.numerators, self.denominator, self.symbol = numerators, denominator, symbol
        self._bottoms: dict[int, int] = {}
        self._divisors: dict[int, fmpz] = {}
        self._reduced: Sequence[Exact] | None = None

    @staticmethod
    def of_fractions(values: Sequence[Exact]) -> "Vector":
        """Over their common denominator, unless that is much longer than any of their own."""
        scale = max(value.q for value in values)
        most_bits = 2 * scale.bit_length() + 64
        for value in values:
            if scale % value.q and (scale := scale.lcm(value.q)).bit_length() > most_bits:
                return Vector(values)
        vector = Vector([value.p * (scale // value.q) for value in values], scale)
        vector._reduced = values
        return vector

    @staticmethod
    def cleared(numerators: Sequence[Exact], denominator: Any = 1) -> "Vector":
        """The same vector with integer numerators, if it is rational."""
        if not all(isinstance(x, fmpq | fmpz) for x in numerators):
            return Vector(numerators if denominator == 1 else [x / denominator for x in numerators])
        scale = common_denominator(numerators)
        return Vector([(x * scale).numerator for x in numerators], denominator * scale)

    def __len__(self) -> int:
        return len(self.numerators)

    def __iter__(self) -> Iterator[Exact]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, i: int) -> Exact:
        return self._reduced[i] if self._reduced else self.over_denominator(self.numerators[i])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __neg__(self) -> "Vector":
        return Vector([-x for x in self.numerators], self.denominator, self.symbol)

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self.denominator, fmpq_poly):
            return Vector, (list(self),)
        return Vector, (self.numerators, self.denominator)

    def over_denominator(self, numerator: Any) -> Exact:
        """numerator/denominator, in lowest terms."""
        if isinstance(self.denominator, fmpq_poly):
            return Formula.from_polynomials(self.symbol, fmpq_poly(numerator), self.denominator)
        if isinstance(numerator, fmpz | int):
            return fmpq(numerator, self.denominator)
        return numerator if self.denominator == 1 else numerator / self.denominator

    def sympy(self, i: int) -> Any:
        """Entry i as a SymPy object."""
        numerator = self.numerators[i]
        if self._reduced or not isinstance(numerator, fmpz) or numerator.bit_length() < 2000:
            return to_sympy(self[i])
        common = numerator.gcd(self._divisor(i // _BATCH))
        if (key := int(common)) not in self._bottoms:  # most values share a few denominators
            self._bottoms[key] = int(self.denominator // common)
        return rational(numerator // common, self._bottoms[key])

    def _divisor(self, batch: int) -> fmpz:
        """All that cancels anywhere in a batch: a product costs much less than a long gcd."""
        if batch not in self._divisors:
            numerators = self.numerators[batch * _BATCH : (batch + 1) * _BATCH]
            self._divisors[batch] = _gcd_with_product(self.denominator, filter(None, numerators))
        return self._divisors[batch]


def _gcd_with_product(modulus: fmpz, factors: Iterable[fmpz]) -> fmpz:
    """The product is kept short by folding its top down, which costs less than dividing."""
    bits = 2 * modulus.bit_length() + 64
    fold, mask = (fmpz(1) << bits) % modulus, (fmpz(1) << bits) - 1
    product = fmpz(1)
    for factor in factors:
        product *= abs(factor) % modulus
        product = (product >> bits) * fold + (product & mask)
    return product.gcd(modulus)


def common_denominator(values: Iterable[Exact]) -> fmpz:
    """The least common denominator of rationals."""
    result = fmpz(1)
    for value in values:
        if result % value.denominator:
            result = result.lcm(value.denominator)
    return result
