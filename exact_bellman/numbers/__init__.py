"""The one gate for reading and printing numbers.

Inside the package a number is `Exact`: a FLINT rational, a `Formula` in named symbols, or an
`Infinite`. It becomes a SymPy object only when a caller asks for it, and SymPy is imported then.
"""

from .algebraic import Algebraic, Real, real_roots, root
from .floats import binary_value, is_float
from .formula import GAMMA, ONE, ZERO, Exact, Formula, names_in, substitute
from .infinity import NEGATIVE_INFINITY, POSITIVE_INFINITY, UNDEFINED, Infinite
from .printing import LATEX, PLAIN, PRETTY, decimal, rounded, text
from .reading import exact, whole_number
from .reals import real
from .symbolic import to_sympy
from .vector import Vector

__all__ = [
    "GAMMA",
    "LATEX",
    "NEGATIVE_INFINITY",
    "ONE",
    "PLAIN",
    "POSITIVE_INFINITY",
    "PRETTY",
    "UNDEFINED",
    "ZERO",
    "Algebraic",
    "Exact",
    "Formula",
    "Infinite",
    "Real",
    "Vector",
    "binary_value",
    "decimal",
    "exact",
    "is_float",
    "names_in",
    "real",
    "real_roots",
    "root",
    "rounded",
    "substitute",
    "text",
    "to_sympy",
    "whole_number",
]
