"""Worked solutions. Every printed line is read back and held to plain fraction arithmetic."""

import json
import pickle
import re
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given

import exact_bellman as eb
from tests import reference


def value_of(formula, v):
    """A side of a printed equation, with the values `v` for the unknowns."""
    formula = re.sub(r"v\((\w+)\)", lambda found: f"({v[found[1]]})", formula)
    formula = re.sub(r"[\d.]+", r"Fraction('\g<0>')", formula)
    return eval(formula.replace("−", "-").replace("·", "*"), {"Fraction": Fraction})


def equalities(text):
    """The sides of each printed equation in numbers and values of states."""
    for line in text.splitlines():
        line = re.sub(r"^ +(\(\d+\))? *|^Equation \(\d+\) gives |\.( Put that in:)?$", "", line)
        if " = " in line and not re.search("[γπ]|since", line):
            yield line.split(" = ")


def random_chain(random, gamma):
    """Rows of P and r over the states a to f, and the terminal state z, which all can reach."""
    names = [*"abcdef"[: random.randint(1, 6)], "z"]
    weights = [[random.randint(0, 2) for _ in names[1:]] + [1] for _ in names[1:]]
    P = [[Fraction(w, sum(row)) for w in row] for row in weights]
    r = [random.randint(-3, 3) for _ in names]
    rows = [
        (s, "go", t, p, reward)
        for s, row, reward in zip(names, P, r, strict=False)
        for t, p in zip(names, row, strict=True)
    ]
    v = reference.discounted([*P, [0] * len(names)], r, gamma)
    return eb.MDP(rows, terminal={"z": r[-1]}, gamma=gamma), dict(zip(names, v, strict=True))


def test_two_states_as_in_the_article(run):
    lines = [line.strip() for line in run("explain", "two-state").stdout.splitlines()]
    assert "(1)  3/5·v₁ − 1/10·v₂ = 1" in lines
    assert "(2)  −1/20·v₁ + 11/20·v₂ = 0" in lines
    assert "Equation (2) gives v₂ = 1/11·v₁. Put that in:" in lines
    assert lines[-2] == "v₁ = 1 + 1/2·(4/5·22/13 + 1/5·2/13) = 22/13"


@pytest.mark.parametrize("gamma", [Fraction(0), Fraction(1, 2), Fraction(9, 10), Fraction(1)])
def test_every_line_of_a_system_is_true(gamma):
    for seed in range(25):
        model, v = random_chain(Random(seed), gamma)
        found = list(equalities(eb.to_text(eb.explain(model), full=True)))
        assert len(found) >= 3 * (len(v) - 1)
        for sides in found:
            assert len({value_of(side, v) for side in sides}) == 1, sides


@given(reference.plains(gammas=("0", "9/10", "1")))
def test_policy_iteration_ends_at_the_optimum_or_refuses(plain):
    model = plain.model()
    try:
        worked = eb.explain(model, method="policy-iteration")
    except eb.NoAnswerError:
        assert plain.gamma == 1
    else:
        assert worked.v == eb.solve(model).v
        assert "Answer" in str(worked)


def test_symbolic_discount():
    text = str(eb.explain(eb.example("two-state"), gamma=eb.gamma))
    assert "0 ≤ γ < 1" in text
    assert "gives v₂ = γ/(10 - 9γ)·v₁" in text
    assert "gives v₁ = (10 - 9γ)/((1 - γ)(10 - 7γ))" in text


@pytest.mark.parametrize(
    ("rewards", "expected"),
    [
        ([3, 0, 0], ["v(b) = 0, since it is in an endless loop that pays nothing", "v(a) = 3"]),
        ([3, 1, 0], ["v(a) = ∞, since it reaches a loop whose sum rises"]),
        ([3, 1, -1], ["v(b) = 1, the limit of the expected sums", "(1)  v(a) = 4"]),
    ],
)
def test_endless_loops_are_settled_first(rewards, expected):
    P = [[0, 1, 0], [0, "1/2", "1/2"], [0, "1/2", "1/2"]]
    text = str(eb.explain(eb.MDP.from_chain(P, rewards, gamma=1, states=list("abc"))))
    assert [line for line in expected if line not in text] == []


def test_sweeps_of_the_racing_car(run):
    text = run("explain", "cs188-racecar", "--sweeps", 2).stdout
    assert "q₂(cool, fast) = 2 + 0.5·(0.5·2 + 0.5·1) = 2.75" in text
    assert "v₂(warm) = max(1.75, -10) = 1.75" in text


def test_in_place_sweeps_read_the_newest_values():
    worked = eb.explain(eb.example("two-state"), sweeps=1, start=[0, 2], in_place=True)
    assert "v₁(s2) = 0 + 0.5·(0.1·1.2 + 0.9·2) = 0.96" in str(worked)
    assert reference.fractions(worked.v) == [Fraction("1.2"), Fraction("0.96")]


def test_many_sweeps_show_the_first_and_the_last(run):
    def shown(*more):
        return re.findall(r"Sweep (\d+)", run("explain", "two-state", "--sweeps", 9, *more).stdout)

    assert shown() == list("1239")
    assert shown("--full") == list("123456789")


def test_policy_iteration_from_a_named_policy(run):
    words = ["explain", "cs188-racecar", "--method", "policy-iteration", "--policy", "slow"]
    text = run(*words).stdout
    assert "q(cool, fast) = 2 + 1/2·(1/2·2 + 1/2·2) = 3\n  So cool changes to fast." in text
    steps = json.loads(run(*words, "--json").stdout)["steps"]
    assert [list(step["v"].values()) for step in steps] == [["2", "2", "0"], ["7/2", "5/2", "0"]]


def test_minimising():
    rows = [("s", "dear", "t", 1, 5), ("s", "cheap", "t", 1, 2)]
    model = eb.MDP(rows, terminal=["t"], gamma=1, objective="minimize")
    assert "smallest q" in str(eb.explain(model))
    assert "So s changes to cheap." in str(eb.explain(model))
    assert "v₁(s) = min(5, 2) = 2" in str(eb.explain(model, sweeps=1))


def test_a_stalled_policy_iteration_is_never_called_optimal():
    """Uniform is worth −1, and so is leaving, which ties with waiting. Waiting for ever gives 0."""
    model = eb.MDP([("s", "leave", "t", 1, -1), ("s", "wait", "s", 1, 0)], terminal=["t"], gamma=1)
    with pytest.raises(eb.NoAnswerError, match="stalls"):
        eb.explain(model, method="policy-iteration")
    assert "Sweep 1" in str(eb.explain(model))


@pytest.mark.parametrize("asked", [{}, {"policy": "uniform"}, {"sweeps": 20}])
def test_a_large_model_is_shortened(asked):
    picture = "\n".join(["." * 18] * 17 + ["." * 17 + "G"])
    model = eb.MDP.from_grid(picture, gamma="0.9", step=-1, cells={"G": {"value": 0}})
    worked = eb.explain(model, **asked)
    assert len(str(worked).splitlines()) < 300
    assert "--full" in str(worked)
    corner = -sum(Fraction(9, 10) ** k for k in range(asked.get("sweeps", 34)))
    assert (reference.fraction(worked.v["r0c0"]) == corner) == ("policy" not in asked)


def test_json_of_a_system(run):
    found = json.loads(run("explain", "two-state", "--json").stdout)
    assert found["system"]["s2"] == {"terms": {"s1": "-1/20", "s2": "11/20"}, "equals": "0"}
    assert found["elimination"][0] == {"state": "s2", "constant": "0", "terms": {"s1": "1/11"}}
    assert found["v"] == {"s1": "22/13", "s2": "2/13"}


@pytest.mark.parametrize("method", ["system", "sweeps", "policy-iteration"])
def test_results_pickle_and_compare(method):
    worked = eb.explain(eb.example("cs188-racecar"), "slow", method=method)
    copy = pickle.loads(pickle.dumps(worked))
    assert (copy, str(copy)) == (worked, str(worked))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--method system", "needs a policy"),
        ("--method system --sweeps 2", "belong to sweeps"),
        ("--sweeps 0", "from 1 up"),
        ("--gamma symbolic", "regions"),
    ],
)
def test_refusals(words, message, run):
    result = run("explain", "cs188-racecar", *words.split())
    assert result.exit_code == 2
    assert message in result.output
