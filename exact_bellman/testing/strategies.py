"""Hypothesis strategies for exact models, and for their policies."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

from ..model import END, MDP

try:
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError("the strategies need Hypothesis: install exact-bellman[testing]") from error

GAMMAS = st.sampled_from(["1/2", "9/10", "1/10", "99/100"])
REWARDS = st.integers(-9, 9)


@st.composite
def distributions(draw: st.DrawFn, over: Sequence[Hashable]) -> dict[Hashable, Fraction]:
    """Positive fractions that sum to 1, on some of `over`."""
    weights = draw(st.dictionaries(st.sampled_from(over), st.integers(1, 9), min_size=1))
    return {key: Fraction(weight, sum(weights.values())) for key, weight in weights.items()}


@st.composite
def mdps(
    draw: st.DrawFn,
    *,
    max_states: int = 5,
    max_actions: int = 3,
    gamma: Any = GAMMAS,
    rewards: st.SearchStrategy[Any] = REWARDS,
    episodic: bool = False,
) -> MDP:
    """Models with states and actions from 0 up, and every action in every state.

    `gamma` is a number or a strategy. If `episodic`, a transition may end the episode.
    """
    states = range(draw(st.integers(1, max_states)))
    actions = range(draw(st.integers(1, max_actions)))
    successors = distributions([*states, END] if episodic else states)
    rows = []
    for s in states:
        for a in actions:
            reward = draw(rewards)
            rows += [(s, a, target, p, reward) for target, p in draw(successors).items()]
    return MDP(rows, gamma=draw(gamma) if isinstance(gamma, st.SearchStrategy) else gamma)


def policies(model: MDP, *, stochastic: bool = False) -> st.SearchStrategy[dict[Hashable, Any]]:
    """{state: action}, or {state: {action: probability}} if `stochastic`."""
    choose: Any = distributions if stochastic else st.sampled_from
    return st.fixed_dictionaries({s: choose(row) for s, row in model.actions.items() if row})
