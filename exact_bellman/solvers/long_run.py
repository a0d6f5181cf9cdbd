"""The policy with the best gain and, among those, the best bias (Veinott's policy iteration).

As γ → 1, v = g/(1 − γ) + h + O(1 − γ), and the next term w is the bias of the rewards −h.
An action is better if it is ahead on P g; or else on r + P h; or else on P w.
"""

from collections.abc import Sequence
from functools import partial

from ..model import Choice, Table
from ..numbers import ONE, Vector
from ..progress import report
from .loops import end_components
from .operators import backup_from, expected, improved, keep_best
from .recurrence import gain_and_bias


def best_long_run(
    table: Table, start: Sequence[Choice] | None = None
) -> tuple[list[Choice], Vector, Vector]:
    """A bias-optimal policy for maximising, with its gain and bias."""
    chain = [choices[0] for choices in table] if start is None else list(start)
    while True:
        report("improving the policy")
        gain, bias = gain_and_bias(chain)
        tied = keep_best(table, partial(expected, values=gain.numerators))
        tied = keep_best(tied, backup_from(bias, ONE))
        better = improved(chain, tied)
        if better is None and _a_loop_may_do_better(tied, bias):
            _, w = gain_and_bias(chain, list(-bias))
            better = improved(chain, keep_best(tied, partial(expected, values=w.numerators)))
        if better is None:
            return chain, gain, bias
        chain = better


def negated(table: Table) -> Table:
    """Costs as rewards."""
    return [[choice._replace(reward=-choice.reward) for choice in choices] for choices in table]


def _a_loop_may_do_better(tied: Table, bias: Vector) -> bool:
    """A loop of tied actions has the bias h − π·h, so it wins only where h < 0 somewhere."""
    if all(len(choices) == 1 for choices in tied) or all(h >= 0 for h in bias.numerators):
        return False
    return any(bias.numerators[i] < 0 for loop in end_components(tied)[1] for i in loop)
