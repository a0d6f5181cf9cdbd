from fractions import Fraction
from itertools import islice

import pytest
import sympy
from hypothesis import given, settings

import exact_bellman as eb
from tests.reference import fraction, plains

g = eb.gamma
p, q, a = sympy.symbols("p q a")


def test_two_state():
    solution = eb.solve(eb.example("two-state"), gamma=g)
    assert g == sympy.Symbol("gamma")
    assert solution.v["s1"] == (10 - 9 * g) / ((1 - g) * (10 - 7 * g))
    assert "(10 - 9γ)/((1 - γ)(10 - 7γ))" in repr(solution)


@settings(max_examples=40)
@given(plains(most_states=6))
def test_a_closed_form_is_in_lowest_terms_and_agrees_with_elimination(plain):
    solution, v = eb.solve(plain.model(), "uniform", gamma="symbolic"), plain.value(plain.uniform())
    assert [fraction(x.subs(g, plain.gamma)) for x in solution.v.values()] == v
    for pair, x in solution.q.items():
        assert fraction(x.subs(g, plain.gamma)) == plain.q(*pair, v)
    assert sympy.gcd(*sympy.fraction(sympy.together(solution.v[0]))).is_number


def test_the_general_two_state_chain():
    chain = eb.MDP.from_chain([[1 - p, p], [q, 1 - q]], [a, 0])
    by_hand = a * (1 - g + g * q) / ((1 - g) * (1 - g + g * p + g * q))
    assert sympy.cancel(eb.solve(chain).v[0] - by_hand) == 0


def test_a_point_that_cancelling_hides_is_stated():
    rows = [("s", "-", "s", "1 - p", 0), ("s", "-", "end", "p", 1)]
    model = eb.MDP(rows, gamma=1, terminal=["end"], parameters=["p"])
    solution = eb.solve(model)
    assert solution.v["s"] == 1
    assert set(solution.conditions) == {p >= 0, p <= 1, sympy.Ne(p, 0)}
    assert eb.solve(model.with_parameters({"p": 0})).v["s"] == 0


def test_an_infinite_value_states_that_its_loop_must_be_reachable():
    rows = [("s", "-", "end", 1 - p, 0), ("s", "-", "t", p, 0), ("t", "-", "t", 1, 1)]
    solution = eb.solve(eb.MDP(rows, gamma=1, terminal=["end"]))
    assert solution.v["s"] == sympy.oo
    assert (p > 0) in solution.conditions


def test_a_symbol_comes_back_with_its_assumptions():
    cost = sympy.Symbol("cost", positive=True)
    assert eb.solve(eb.MDP.from_chain([[1]], [cost], gamma="1/2")).v[0] == 2 * cost


@pytest.mark.parametrize("name", ["gamma", "beta"])
def test_the_discount_may_be_the_users_own_symbol(name):
    own = sympy.Symbol(name, positive=True)
    assert eb.solve(eb.MDP.from_chain([[1]], [1]), gamma=own).v[0] == 1 / (1 - own)


def test_an_action_that_the_policy_avoids_may_have_symbols_of_its_own():
    model = eb.MDP([("s", "stay", "s", 1, 1), ("s", "bet", "s", 1, a)])
    assert sympy.cancel(eb.solve(model, {"s": "stay"}).q["s", "bet"] - a - g / (1 - g)) == 0


def test_symbolic_sweeps():
    *_, second = islice(eb.iterates(eb.example("two-state"), gamma=g), 3)
    assert second["s1"].subs(g, 7) == 1 + Fraction(4, 5) * 7


def test_a_sign_that_depends_on_a_symbol_is_refused():
    with pytest.raises(eb.NoAnswerError, match="depends on the value of a"):
        eb.solve(eb.MDP.from_chain([[1]], [a], gamma=1))
    with pytest.raises(eb.NoAnswerError, match="depends on the value of living"):
        eb.solve(eb.example("aima4-4x3").with_parameters({"living": None}))
