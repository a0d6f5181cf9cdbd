"""v* at γ = 1: the value of the best stationary policy.

The equation v = T* v has many solutions here, so the loops decide. A state is worth

    ∞     if it can reach a loop that gains, at no risk of being caught in one that loses;
    −∞    if it cannot avoid that risk;
    the best bias among the policies of gain 0, otherwise.

It is refused where a policy without a value could do better: one that risks a losing loop for a
gaining one, or one whose sums oscillate above v*.
"""

from collections.abc import Sequence
from itertools import product
from math import prod

from ..errors import confirm
from ..linear import reaching
from ..model import Choice, Labels, Table
from ..numbers import ONE, ZERO, Exact, Vector
from .evaluation import evaluate
from .guide import guessed_policy
from .long_run import best_long_run
from .loops import end_components, restricted, surely_reaching, table_graph, toward
from .operators import backup_from, keep_best
from .recurrence import phase_means, recurrent_classes
from .total_reward import names, undefined

MAX_LOOP_POLICIES = 4096


def best_total_reward(table: Table, states: Labels) -> tuple[Vector, list[Choice], Table]:
    """v* for maximising, a policy that attains it, and the choices that tie with it."""
    gaining, level = _loops_worth_staying_in(table)
    safe, proper = surely_reaching(table, gaining | level)
    unbounded = toward(safe, gaining)
    if torn := reaching(table_graph(table), gaining) - unbounded.keys():
        reason = f"{names(states, torn)} can reach a loop that gains only by risking one that loses"
        raise undefined("v*", reason, states, torn)

    finite = proper.keys() - unbounded.keys()
    idle = Choice.terminal(ZERO)
    part = [choices if i in finite else [idle] for i, choices in enumerate(safe)]
    start = guessed_policy(part, ONE) or [
        proper[i] if i in finite else idle for i in range(len(part))
    ]
    best, _, bias = best_long_run(part, start)
    chain = [best[i] if i in finite else unbounded.get(i, row[0]) for i, row in enumerate(table)]

    v = evaluate(chain, ONE, states)
    tied = keep_best(part, backup_from(bias, ONE))
    _refuse_oscillating_rivals(tied, bias, states)
    backup = backup_from(v, ONE)
    # Only a state worth ∞ can have an action that mixes ∞ and −∞, and none beats it.
    tied = [
        [choice for choice in choices if backup(choice) >= x]
        for choices, x in zip(table, v.numerators, strict=True)
    ]
    pairs = zip(tied, v.numerators, strict=True)
    holds = all(choices and all(backup(c) == x for c in choices) for choices, x in pairs)
    confirm(holds, "the values do not satisfy the optimality equation")
    return v, chain, tied


def _loops_worth_staying_in(table: Table) -> tuple[dict[int, Choice], dict[int, Choice]]:
    """A policy for the end components whose best gain is positive, and one for those of 0."""
    staying, loops = end_components(table)
    gaining: dict[int, Choice] = {}
    level: dict[int, Choice] = {}
    for loop in loops:
        gain, picks = _best_in_loop(restricted(staying, loop))
        if gain >= 0:
            policy = {i: staying[i][k] for i, k in zip(loop, picks, strict=True)}
            (gaining if gain > 0 else level).update(policy)
    return gaining, level


def _best_in_loop(loop: Table) -> tuple[Exact, Sequence[int]]:
    """A number with the sign of the best gain, and the choices that earn it."""
    rewards = [choice.reward for choices in loop for choice in choices]
    if max(rewards) < 0 or min(rewards) > 0 or min(rewards) == max(rewards):
        return rewards[0], [0] * len(loop)
    chain, gain, _ = best_long_run(loop, guessed_policy(loop, ONE))
    return gain[0], [choices.index(choice) for choices, choice in zip(loop, chain, strict=True)]


def _refuse_oscillating_rivals(tied: Table, v: Vector, states: Labels) -> None:
    """Tied actions sum to v − Pⁿ v, which tops v whenever a periodic loop finds v negative."""
    if all(x >= 0 for x in v.numerators):
        return
    moving = [[c for c in row if i not in dict(c.successors)] for i, row in enumerate(tied)]
    staying, loops = end_components(moving)
    for loop in loops:
        values = [v.numerators[i] for i in loop]
        if min(values) >= 0:
            continue
        part = restricted(staying, loop)
        if prod(map(len, part)) > MAX_LOOP_POLICIES or any(
            min(phase_means(chain, members, values)) < 0
            for chain in product(*part)
            for members in recurrent_classes(chain)
        ):
            reason = f"a policy whose sums oscillate at {names(states, loop)} could do better"
            raise undefined("v*", reason, states, loop)
