"""Whatever a user gives as a number becomes exact here."""

import numbers
from decimal import Decimal
from functools import lru_cache
from typing import Any

from flint import fmpq, fmpz

from ..errors import InputError, LimitError, quoted
from .floats import is_float, meaning
from .formula import Exact, Formula
from .infinity import NEGATIVE_INFINITY, POSITIVE_INFINITY, Infinite
from .parsing import parse
from .symbolic import from_sympy

_INFINITIES = ("oo", "∞", "inf", ".inf", "infinity")


def exact(value: Any, *, infinite: bool = False) -> Exact:
    """Read text, an int, a Fraction, a Decimal, a float, or a SymPy or mpmath number."""
    result = _read(value)
    if isinstance(result, Infinite) and not infinite:
        raise InputError(f"expected a finite number, not {quoted(value)}")
    return result


def whole_number(value: Any, what: str, *, least: int = 0, most: int) -> int:
    """Read a count, such as a number of sweeps."""
    number = None if isinstance(value, bool) else exact(value)
    if not isinstance(number, fmpq) or number.q != 1 or number < least:
        raise InputError(f"{what} must be a whole number from {least} up, not {quoted(value)}")
    if number > most:
        raise LimitError(f"{what} may be at most {most:,}")
    return int(number.p)


def _read(value: Any) -> Exact:
    if isinstance(value, fmpq | Formula | Infinite):
        return value
    if isinstance(value, int | fmpz):
        return fmpq(value)
    if isinstance(value, str | Decimal):
        return _read_text(str(value))
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if is_float(value):
        return meaning(value)
    if hasattr(value, "free_symbols"):
        return from_sympy(value, _read)
    raise InputError(f"expected a number, not {quoted(value)}")


@lru_cache(maxsize=4096)
def _read_text(typed: str) -> Exact:
    word = typed.strip().lower().replace("−", "-")
    if word.removeprefix("+") in _INFINITIES:
        return POSITIVE_INFINITY
    if word.removeprefix("-") in _INFINITIES:
        return NEGATIVE_INFINITY
    if word in ("", "nan", ".nan"):
        raise InputError(f"expected a number, not {quoted(typed)}")
    return parse(typed)
