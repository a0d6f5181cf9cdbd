from fractions import Fraction
from math import inf

import pytest
import sympy
from hypothesis import given, settings

import exact_bellman as eb
from tests.reference import fractions, plains, undiscounted

LOOPY = plains(gammas=["1"], actions=2, successors=2, rewards=[-1, 0, 0, 1]) | plains(
    gammas=["1"], actions=2, successors=1, rewards=[-1, -1, 0, 1]
)


@settings(max_examples=300)
@given(LOOPY)
def test_a_policy_has_the_limit_of_its_sums_or_none(plain):
    policy = next(plain.policies())
    limits = undiscounted(*plain.chain(policy))
    if all(low == high for low, high in limits):
        assert fractions(eb.solve(plain.model(), policy).v) == [low for low, _ in limits]
    else:
        with pytest.raises(eb.UndefinedError) as error:
            eb.solve(plain.model(), policy)
        assert error.value.states
        assert all(limits[s][0] != limits[s][1] for s in error.value.states)


@settings(max_examples=300)
@given(LOOPY)
def test_the_optimum_is_the_best_policy_unless_an_undefined_one_could_beat_it(plain):
    every = [undiscounted(*plain.chain(policy)) for policy in plain.policies()]
    columns = list(zip(*every, strict=True))
    best = [plain.best((lo for lo, hi in column if lo == hi), default=None) for column in columns]
    if best != [plain.best(map(plain.best, column)) for column in columns]:
        with pytest.raises(eb.UndefinedError):
            eb.solve(plain.model())
        return
    solution = eb.solve(plain.model())
    assert fractions(solution.v) == best
    attained = undiscounted(*plain.chain([solution.policy.get(s, 0) for s in range(len(best))]))
    assert attained == [(x, x) for x in best]


def wait_or_leave(wait):
    rows = [("s", "wait", "s", 1, wait), ("s", "leave", "end", 1, -3)]
    return eb.MDP(rows, gamma=1, terminal=["end"])


@pytest.mark.parametrize(
    ("wait", "v", "action"), [(-1, -3, "leave"), (0, 0, "wait"), (1, sympy.oo, "wait")]
)
def test_wait_or_leave(wait, v, action):
    solution = eb.solve(wait_or_leave(wait))
    assert (solution.v["s"], solution.policy["s"]) == (v, action)


def test_an_absorbing_state_is_not_singular():
    chain = eb.MDP.from_chain([["1/2", "1/2"], [0, 1]], [1, 0], gamma=1)
    assert fractions(eb.solve(chain).v) == [2, 0]


def test_a_stake_of_nothing_ties_everywhere_but_is_never_the_policy():
    rows = [
        (s, stake, s + sign * stake, p, int(s + sign * stake == 8))
        for s in range(1, 8)
        for stake in range(min(s, 8 - s) + 1)
        for sign, p in ((1, "2/5"), (-1, "3/5"))
    ]
    solution = eb.solve(eb.MDP(rows, gamma=1, terminal=[0, 8]))
    assert fractions(solution.v) == [Fraction(x, 125) for x in (0, 8, 20, 32, 50, 62, 80, 98, 0)]
    assert solution.best_actions[3] == (0, 1, 3)
    assert 0 not in solution.policy.values()


def seesaw(leave):
    rows = [("a", "on", "b", 1, 1), ("b", "on", "a", 1, -1), ("a", "leave", "end", 1, leave)]
    return eb.MDP(rows, gamma=1, terminal=["end"])


def test_an_oscillating_policy_is_named_and_matters_only_if_it_peaks_higher():
    with pytest.raises(eb.UndefinedError, match="oscillate for ever at a, b"):
        eb.solve(seesaw(1), {"a": "on"})
    assert fractions(eb.solve(seesaw(1)).v) == [1, 0, 0]
    with pytest.raises(eb.UndefinedError, match="could do better"):
        eb.solve(seesaw("3/4"))


def test_a_large_model_with_traps():
    picture = ["." * 11 + "G", *["." * 12] * 8, "#" * 12, "." * 12]
    cells = {"G": {"exit": True}}
    solution = eb.solve(eb.MDP.from_grid(picture, cells=cells, step=-1, gamma=1))
    distances = [-(r + 11 - c) for r in range(9) for c in range(12)]
    assert fractions(solution.v) == distances + [-inf] * 12


def test_a_chain_that_sweeps_cannot_solve():
    """Haddad and Monmege's chain reaches its left end with the probability of its first step."""
    n = 60
    rows = [(n, "-", n - 1, "0.7", 0), (n, "-", n + 1, "0.3", 0)]
    for s in [*range(1, n), *range(n + 1, 2 * n)]:
        onward = s - 1 if s < n else s + 1
        rows += [(s, "-", onward, "1/2", int(onward == 0)), (s, "-", n, "1/2", 0)]
    assert eb.solve(eb.MDP(rows, gamma=1, terminal=[0, 2 * n])).v[n] == sympy.Rational(7, 10)
