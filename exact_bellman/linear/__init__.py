"""Exact solutions of x = b + A x, for a sparse A with I − A invertible.

A is a list of rows, and a row lists the pairs (column, entry).
"""

from .graphs import Rows, components, reaching
from .methods import solve_fixed_point

__all__ = ["Rows", "components", "reaching", "solve_fixed_point"]
