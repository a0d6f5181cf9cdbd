"""Continued fractions: the simple fraction behind a number that is known only nearly."""

from typing import Any


def simple_fraction(top: Any, bottom: Any, largest: Any) -> tuple[Any, Any]:
    """The last convergent p/q of top/bottom with q ≤ largest.

    Any such fraction within 1/(2·q·largest) of the number is this one.
    """
    p, q, p_before, q_before = 1, 0, 0, 1
    while bottom:
        (whole, bottom), top = divmod(top, bottom), bottom
        if (q_next := whole * q + q_before) > largest:
            break
        p, q, p_before, q_before = whole * p + p_before, q_next, p, q
    return p, q
