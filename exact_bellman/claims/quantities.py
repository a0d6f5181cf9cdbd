"""What a worksheet can claim. To add a quantity, write its function and list it here."""

from collections.abc import Callable
from typing import NamedTuple

from . import bellman
from .answers import Answers
from .cells import Cell
from .claim import SWEEP_KEYS, Claim


class Quantity(NamedTuple):
    cells: Callable[[Claim, Answers], list[Cell]]
    keys: tuple[str, ...] = ()  # those it takes beside the common ones


QUANTITIES = {
    "v": Quantity(bellman.v_cells, SWEEP_KEYS),
    "q": Quantity(bellman.q_cells, SWEEP_KEYS),
    "actions": Quantity(bellman.action_cells, SWEEP_KEYS),
}
