"""What the results of this layer share. Each keeps its working, and builds SymPy on reading."""

from typing import Any

from ..errors import InputError, NoAnswerError
from ..model import MDP, Choice
from ..numbers import GAMMA, ONE, ZERO, Vector, names_in, text, to_sympy
from ..solvers import Problem, Values
from ..solvers.optimality import fixed_point
from ..solvers.regions.walk import walk


class Published:
    """The attribute of the same name in a result's `working`, with SymPy values."""

    def __init__(self, meaning: str) -> None:
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Any, owner: type | None = None) -> Any:
        if result is None:
            return self
        value = getattr(result.working, self.name)
        value = Values(result.model, value) if isinstance(value, Vector) else to_sympy(value)
        return vars(result).setdefault(self.name, value)


def checked(problem: Problem) -> Problem:
    """Signs are decided for 0 < γ < 1, so that symbol has to be the discount itself."""
    if "gamma" in names_in(problem.gamma) and problem.gamma != GAMMA:
        raise InputError("gamma must be a number or symbolic here, not a formula in γ")
    return problem


def problem_of(model: MDP, policy: Any, gamma: Any) -> Problem:
    return checked(Problem.of(model, policy, gamma))


def limit_of(problem: Problem) -> Vector:
    """v_π or v*. With γ a symbol, one formula has to serve for all 0 ≤ γ < 1."""
    if problem.is_linear or problem.symbols != ["gamma"] or problem.gamma != GAMMA:
        return fixed_point(problem).v
    (_, first, *later), _ = walk(problem, "gamma", ZERO, ONE)
    if later:
        raise NoAnswerError(
            f"v* changes its formula at γ = {text(first.high)}; give γ a value, or name a policy"
        )
    return first.v


def chain_of(problem: Problem, what: str) -> list[Choice]:
    """The one choice in each state, for `what` is defined for a policy only."""
    if not problem.is_linear:
        raise InputError(
            f"this model has choices, so {what} needs a policy; name one, such as uniform"
        )
    return [choices[0] for choices in problem.choices]


def live_states(problem: Problem) -> list[int]:
    """The states that are not terminal."""
    return [i for i, choices in enumerate(problem.table) if choices[0].outcomes]


def unit_weights(problem: Problem) -> Vector:
    """1 in each state that is not terminal."""
    return Vector.cleared([ONE if choices[0].outcomes else ZERO for choices in problem.table])


def can_end(problem: Problem) -> bool:
    """Is there a terminal state, or a move that ends the episode?"""
    return any(choice.ends for choices in problem.choices for choice in choices)
