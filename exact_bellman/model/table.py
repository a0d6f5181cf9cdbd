"""The form of a model that solvers read: for each state, by number, its choices.

Probability that leads to no successor ends the episode. A terminal state is therefore one choice
that pays the state's value and has no successors, and no solver needs a special case for it.
"""

from collections.abc import Hashable, Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from ..numbers import ZERO, Exact


class End(Enum):
    """As the next state of a transition: the episode is over, and no state follows."""

    END = "<end>"

    def __repr__(self) -> str:
        return self.value

    __str__ = __repr__


END = End.END


class Outcome(NamedTuple):
    next: int | None  # None ends the episode
    probability: Exact
    reward: Exact


class Choice(NamedTuple):
    """One action in one state."""

    action: Hashable
    reward: Exact  # r(s, a), the expected reward
    successors: tuple[tuple[int, Exact], ...]  # (s′, P(s′ | s, a)), each s′ once
    outcomes: tuple[Outcome, ...]

    @staticmethod
    def of(action: Hashable, outcomes: Iterable[Outcome]) -> "Choice":
        outcomes = tuple(outcomes)
        reward, successors = ZERO, dict[int, Exact]()
        for j, p, r in outcomes:
            reward += p * r
            if j is not None:
                successors[j] = successors[j] + p if j in successors else p
        return Choice(action, reward, tuple(successors.items()), outcomes)

    @staticmethod
    def terminal(value: Exact) -> "Choice":
        return Choice(None, value, (), ())

    @property
    def ends(self) -> bool:
        """Can the episode end here?"""
        return not self.outcomes or None in [outcome.next for outcome in self.outcomes]


Table = Sequence[Sequence[Choice]]
