import pickle
from fractions import Fraction

import pytest
import sympy
from sympy import Rational, oo, sqrt

import exact_bellman as eb
from exact_bellman.progress import listening

g, t = eb.gamma, sympy.Symbol("t")


def streams(**states):
    """Each action of each state pays its list of rewards in turn: its q is a polynomial in γ."""
    rows = []
    for state, actions in states.items():
        for action, rewards in actions.items():
            path = [state, *(f"{state}{action}{k}" for k in range(1, len(rewards))), eb.END]
            rows += [(path[k], action, path[k + 1], 1, r) for k, r in enumerate(rewards)]
    return eb.MDP(rows)


def in_t(rows, gamma=1, **options):
    return eb.MDP(rows, gamma=gamma, parameters=["t"], **options)


def best(regions, state="s"):
    return [region.best_actions[state] for region in regions.regions]


@pytest.mark.parametrize(
    ("name", "breakpoints"),
    [
        ("puterman-two-state", [Rational(10, 11)]),
        ("cs188-discount-quiz", [1 / sqrt(10)]),
        ("sb-ex3-22-left-right", [Rational(1, 2)]),
        ("cs188-racecar", []),
        ("two-state", []),
    ],
)
def test_published_breakpoints(name, breakpoints):
    assert eb.policy_regions(eb.example(name)).breakpoints == breakpoints


def test_silvers_student():
    regions = eb.policy_regions(eb.example("silver-student-mdp"))
    # In C1, going round by Facebook for ever against studying to the end.
    gap = sympy.expand((-2 - 2 * g + 10 * g**2) * (1 - g**2) + 1)
    (quartic,) = [x for x in sympy.real_roots(gap) if 0 < x < 1]
    assert regions.breakpoints == [Rational(1, 5), quartic]
    assert regions.changes == [
        (("C2", ("sleep",), ("study",)),),
        (("C1", ("facebook",), ("study",)),),
    ]
    assert regions.blackwell_threshold == quartic
    assert regions.blackwell_actions["C1"] == ("study",)


def test_the_living_reward_of_the_4x3_world():
    regions = eb.policy_regions(eb.example("aima4-4x3"), over="living", between=(-100, 0))
    assert regions.breakpoints == [
        -Rational(*pair)
        for pair in [
            (40888, 24785),
            (258048, 164965),
            (9216, 12605),
            (36864, 81445),
            (20736, 243985),
            (165632, 3694415),
            (544, 19885),
            (32, 1445),
        ]
    ]
    with pytest.raises(eb.NoAnswerError, match="over γ"):
        _ = regions.blackwell_threshold


def test_a_region_narrower_than_1e_30():
    a, b = Fraction(1, 3), Fraction(1, 3) + Fraction(1, 10**40)
    regions = eb.policy_regions(streams(s={"x": [0], "y": [-a * b, a + b, -1]}))
    assert regions.breakpoints == [a, b]
    assert best(regions) == [("x",), ("y",), ("x",)]


def test_several_states_switch_at_one_irrational_point():
    regions = eb.policy_regions(
        streams(s={"x": [1], "y": [0, 0, 0, 0, 0, 3]}, u={"x": [0, 2], "y": [0] * 6 + [6]})
    )
    assert regions.breakpoints == [3 ** Rational(-1, 5)]
    assert [change.state for change in regions.changes[0]] == ["s", "u"]


def test_a_tie_that_touches_is_no_breakpoint():
    regions = eb.policy_regions(streams(s={"x": [1, 0, -4, 0, 4], "y": [0]}))  # (1 − 2γ²)²
    assert (regions.breakpoints, best(regions)) == ([], [("x",)])
    assert [(tie.at, tie.best_actions["s"]) for tie in regions.ties] == [(1 / sqrt(2), ("x", "y"))]
    assert regions.blackwell_threshold == 0


def test_actions_tied_on_a_whole_interval():
    regions = eb.policy_regions(streams(s={"x": [1], "y": [1, 0], "z": [0, 2]}))
    assert best(regions) == [("x", "y"), ("z",)]
    assert [region.v["s"] for region in regions.regions] == [1, 2 * g]
    assert regions.regions[1].values_at("3/4")[0] * 2 == 3
    with pytest.raises(eb.InputError, match="outside the region 1/2 < γ < 1"):
        regions.regions[1].values_at("1/4")


GAMBLE = [("s", "safe", eb.END, 1, 1), ("s", "bet", eb.END, "t", 4), ("s", "bet", eb.END, "1-t", 0)]


def test_a_probability_ranges_over_its_valid_values():
    regions = eb.policy_regions(in_t(GAMBLE), over="t")
    assert [(r.low, r.high) for r in regions.regions] == [(0, Rational(1, 4)), (Rational(1, 4), 1)]
    assert regions.gaps == ()


def test_an_invalid_part_of_the_range_is_named():
    regions = eb.policy_regions(in_t(GAMBLE), over=t, between=(0, 2))
    assert [(gap.low, gap.high) for gap in regions.gaps] == [(1, 2)]
    assert "For 1 < t ≤ 2, the probability 1 - t is negative." in repr(regions)


def test_a_pole_splits_the_range():
    regions = eb.policy_regions(in_t([("s", "x", eb.END, 1, "1/t"), GAMBLE[0]]), over="t")
    assert (regions.breakpoints, best(regions)) == ([0, 1], [("safe",), ("x",), ("safe",)])
    assert "At t = 0, 1/t divides by zero." in repr(regions)


def test_where_a_loop_starts_to_pay():
    rows = [("s", "loop", "u", 1, "t^2"), ("u", "-", "s", 1, -2), ("s", "exit", eb.END, 1, 5)]
    regions = eb.policy_regions(in_t(rows), over="t", between=(0, 3))
    assert [region.v["s"] for region in regions.regions] == [5, oo]
    assert regions.breakpoints == [sqrt(2)]
    assert "For √2 < t ≤ 3, v* is infinite in s, u." in repr(regions)


def test_staying_for_nothing_beats_an_exit_that_costs():
    rows = [("s", "stay", "s", 1, 0), ("s", "exit", eb.END, 1, "t")]
    regions = eb.policy_regions(in_t(rows), over="t")
    assert [(r.low, r.high, r.v["s"]) for r in regions.regions] == [(-oo, 0, 0), (0, oo, t)]


def test_where_the_value_is_undefined():
    rows = [("s", "-", "up", "1/2", 0), ("s", "-", "u", "1/2", 0)]
    rows += [("up", "-", "up", 1, 1), ("u", "-", "u", 1, "t")]
    (gap,) = eb.policy_regions(in_t(rows), over="t", between=(-1, 1)).gaps
    assert (gap.span, "undefined" in gap.reason) == ((-1, 0, True, False), True)


def test_results_compare_by_value_and_pickle():
    regions = eb.policy_regions(eb.example("silver-student-mdp"))
    copy = pickle.loads(pickle.dumps(regions))
    assert copy == regions == eb.policy_regions(eb.example("silver-student-mdp"))
    assert (copy.regions, copy.breakpoints) == (regions.regions, regions.breakpoints)
    assert regions != eb.policy_regions(eb.example("silver-student-mdp"), between=(0, "1/2"))


def test_progress_is_reported():
    heard = []
    with listening(heard.append):
        eb.policy_regions(eb.example("puterman-two-state"))
    assert any("0.909091" in line for line in heard)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": "livng"}, "did you mean 'living'"),
        ({"between": (0, 2)}, "between 0 and 1"),
        ({"between": (1, 0)}, "empty"),
        ({"between": (0,)}, r"\[low, high\]"),
        ({"gamma": "1/2"}, "cannot both vary"),
        ({"over": "living", "gamma": "symbolic"}, "only one of living, γ"),
    ],
)
def test_bad_questions(options, message):
    with pytest.raises(eb.InputError, match=message):
        eb.policy_regions(eb.example("aima4-4x3"), **options)


def test_the_optimum_in_gamma_is_piecewise():
    solution = eb.solve(eb.example("cs188-discount-quiz"), gamma=g)
    assert solution.v["d"] == sympy.Piecewise((g, g <= 1 / sqrt(10)), (10 * g**3, True))
    assert solution.q["c", "east"].subs(g, Rational(1, 2)) == Rational(10, 16)
    assert (solution.v["b"], set(solution.conditions)) == (10 * g, {g >= 0, g < 1})
    assert pickle.loads(pickle.dumps(solution)).v == solution.v
    with pytest.raises(eb.NoAnswerError, match="can change with γ"):
        _ = solution.policy


def test_a_piecewise_optimum_takes_values_beside_a_root_without_radicals():
    model = eb.example("silver-student-mdp")
    v = eb.solve(model, gamma=g).v["C1"]
    for x in (Rational(4013, 10000), Rational(4014, 10000)):
        assert v.subs(g, x) == eb.solve(model, gamma=x).v["C1"]


def test_one_policy_for_every_gamma():
    solution = eb.solve(eb.example("cs188-racecar"), gamma=g)
    assert solution.policy == eb.solve(eb.example("cs188-racecar"), gamma="1/2").policy


def test_the_optimum_in_a_probability_keeps_a_jump():
    rows = [("s", "try", "s", "1-t", 0), ("s", "try", eb.END, "t", 2), GAMBLE[0]]
    v = eb.solve(in_t(rows)).v["s"]
    assert [v.subs(t, x) for x in (0, Rational(1, 100), 1)] == [1, 2, 2]


@pytest.mark.parametrize("gamma", [1, "symbolic"])
def test_a_reward_has_no_evident_range(gamma):
    rows = [GAMBLE[0], ("s", "other", "s", 1, 0), ("u", "x", "s", 1, 9), ("u", "y", "s", 1, "t")]
    with pytest.raises(eb.NoAnswerError, match="policy_regions"):
        eb.solve(in_t(rows, gamma))


def test_a_piecewise_optimum_is_in_the_users_own_symbol():
    own = sympy.Symbol("gamma", positive=True)
    assert eb.solve(eb.example("puterman-two-state"), gamma=own).v["s1"].free_symbols == {own}


def test_q_is_finite_where_the_way_to_an_infinite_value_is_cut():
    rows = [("s", "x", "up", "(2t-1)^2", 0), ("s", "x", eb.END, "1-(2t-1)^2", 3)]
    rows += [("s", "y", "up", 1, 0), ("up", "-", "up", 1, 1)]
    q = eb.solve(in_t(rows)).q["s", "x"]
    assert [q.subs(t, Rational(k, 4)) for k in (1, 2, 3)] == [oo, 3, oo]


def test_a_policy_that_is_greedy_throughout_but_not_optimal_is_refused():
    rows = [("s", "try", eb.END, "t", 2), ("s", "try", "s", "1 - t", 0)]
    alone = eb.MDP([*rows, ("s", "quit", eb.END, 1, 0)], gamma=1, parameters=["t"])
    assert eb.solve(alone).policy == {"s": "try"}
    # At t = 0, trying for ever ties with quitting on q, and earns 0 for its 1.
    rivalled = eb.MDP([*rows, ("s", "quit", eb.END, 1, 1)], gamma=1, parameters=["t"])
    with pytest.raises(eb.NoAnswerError, match="attains"):
        _ = eb.solve(rivalled).policy


def test_a_parameter_as_the_discount_reaches_one():
    rows = [("s", "stay", "s", 1, 1), ("s", "quit", eb.END, 1, 5)]
    found = eb.policy_regions(eb.MDP(rows, gamma="t", parameters=["t"]), over="t")
    assert found.breakpoints == [Rational(4, 5)]  # 1/(1 − t) = 5
    assert [(x.low, x.high, x.states) for x in found.infinite] == [(1, 1, ("s",))]
    assert "v* is infinite" in repr(found)


def test_close_breakpoints_print_apart():
    near = Fraction(1, 2) + Fraction(1, 10**9)
    model = streams(a={"x": ["1/2"], "y": [0, 1]}, b={"x": [near], "y": [0, 1]})
    assert "0.500000001" in repr(eb.policy_regions(model))
