"""`certify` and `verify` in Python."""

import json
import random
from fractions import Fraction
from itertools import product

import pytest

import exact_bellman as eb
from exact_bellman import END, InputError, NoAnswerError
from exact_bellman.certificates import certificate_text

CHAIN = eb.MDP.from_chain([["4/5", "1/5"], ["1/10", "9/10"]], [1, 0], gamma="1/2")
TINY = Fraction(1, 10**60)


def random_model(seed, gamma):
    """Small, with many ties and loops that pay nothing."""
    rng = random.Random(seed)
    states = ["a", "b", "c"][: rng.randint(1, 3)]
    rows = [
        (
            s,
            action,
            rng.choice([*states, *states, "goal", END]),
            p,
            rng.choice([0, 0, 0, 1, -1, -2]),
        )
        for s in states
        for action in range(rng.randint(1, 3))
        for p in rng.choice([["1"], ["1"], ["1/2", "1/2"], ["1/3", "2/3"]])
    ]
    objective = rng.choice(["maximize", "minimize"])
    terminal = {"goal": rng.randint(-2, 2)}
    return eb.MDP(
        rows, gamma=gamma, states=[*states, "goal"], terminal=terminal, objective=objective
    )


def has_finite_answer(model, policy=None):
    try:
        return all(x.is_finite for x in eb.solve(model, policy).v.values())
    except NoAnswerError:
        return False


def race(*rewards):
    """Quit for 0, or take a path whose value is Σ rewards[k] γᵏ."""
    rows = [(k, "on", k + 1, 1, reward) for k, reward in enumerate(rewards)]
    return eb.MDP([*rows, (0, "quit", END, 1, 0)], terminal=[len(rewards)])


def test_the_two_state_chain():
    assert eb.certify(CHAIN)["v"] == {"0": "22/13", "1": "2/13"}
    formulas = eb.certify(CHAIN, gamma=eb.gamma)["v"]
    assert formulas["0"] == "(10 - 9*gamma)/((1 - gamma)*(10 - 7*gamma))"


@pytest.mark.parametrize("gamma", ["0", "9/10", "1", "symbolic"])
def test_every_finite_answer_certifies_and_no_changed_one_does(gamma):
    certified = 0
    for seed, policy in product(range(60), [None, "uniform"]):
        model = random_model(seed, gamma)
        if (gamma, policy) == ("symbolic", None):
            continue
        if gamma == "1" and not has_finite_answer(model, policy):
            continue
        text = certificate_text(eb.certify(model, policy))
        assert "about the given model" in eb.verify(json.loads(text), model)
        certified += 1
        for state, sign in product(model.states, "+-"):
            changed = json.loads(text)
            changed["v"][state] += f" {sign} {TINY}"
            with pytest.raises(eb.CertificateError, match="state"):
                eb.verify(changed)
        changed = json.loads(text)
        row = random.Random(seed).choice(changed["model"]["transitions"])
        row[3] = str(Fraction(row[3]) - TINY)
        with pytest.raises(eb.CertificateError, match=f"state '{row[0]}'.* a gap of -{TINY}"):
            eb.verify(changed)
    assert certified >= 50


def test_at_gamma_1_no_other_policy_passes_for_optimal_even_if_it_solves_the_equation():
    second_fixed_points = 0
    for seed in range(150):
        model = random_model(seed, 1)
        if not has_finite_answer(model):
            continue
        best = eb.certify(model)
        acting = model.states[:-1]
        for actions in product(*(model.actions[s] for s in acting)):
            if not has_finite_answer(model, actions):
                continue
            forged = eb.certify(model, actions)
            forged["evidence"] |= {
                "policy": forged.pop("policy"),
                "potential": best["evidence"]["potential"],
            }
            if forged["v"] != best["v"]:
                with pytest.raises(eb.CertificateError) as rejection:
                    eb.verify(forged)
                second_fixed_points += "may beat v" in str(rejection.value)
    assert second_fixed_points >= 10


def test_at_gamma_1_a_periodic_loop_certifies_if_its_sums_settle():
    rows = [("a", "-", "b", "1/2", 0), ("a", "-", "c", "1/2", 0)]
    model = eb.MDP([*rows, ("b", "-", "a", 1, 1), ("c", "-", "a", 1, -1)], gamma=1)
    assert eb.certify(model)["v"] == {"a": "0", "b": "1", "c": "-1"}


@pytest.mark.parametrize(
    "rewards", [(-1, 1), (-1, 6, -9), (-3, 10, -10)], ids=["behind", "ties at 1/3", "comes close"]
)
def test_the_optimum_has_a_closed_form_if_one_policy_is_always_best(rewards):
    certificate = eb.certify(race(*rewards))
    assert certificate["v"]["0"] == "0"
    assert "every 0 <= gamma < 1, v is the optimal" in eb.verify(certificate)


def test_an_action_that_only_ties_at_one_half_is_not_taken_for_the_best():
    rows = [(0, "quit", END, 1, 0), (0, "on", 1, 1, 1), (1, "on", 2, 1, -4), (2, "on", END, 1, 4)]
    assert eb.certify(eb.MDP(rows))["v"]["0"] == "(1 - 2*gamma)^2"


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (CHAIN.with_gamma(1), "infinite at 0, 1"),
        (eb.MDP.from_chain([[0, 1], [1, 0]], [1, -1], gamma=1), "oscillate"),
        (race(-1, 2), "no one policy is optimal for every γ: at γ = 3/4, action 'on' in state 0"),
        (race(-1, 0, 4, 0, -4), "ties for best.* near γ = 0.707107"),
        (eb.MDP([(0, "-", 0, 1, "c")], gamma="1/2", parameters=["c"]), "give c a value"),
    ],
)
def test_what_cannot_be_certified_is_refused_with_the_reason(model, reason):
    with pytest.raises(NoAnswerError, match=reason):
        eb.certify(model)


def test_long_numbers_certify():
    model = eb.MDP([("s", "-", "s", 1, 10**5000)], gamma="1/2")
    assert eb.certify(model)["v"] == {"s": "2" + "0" * 5000}


ROWS = [("s", "go", "t", 1, 5), ("s", "wait", "s", 1, 0)]


def small(rows=ROWS, **changes):
    return eb.MDP(rows, **{"gamma": "1/2", "terminal": ["t"]} | changes)


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        (small([ROWS[0], ("s", "wait", "s", 1, 1)]), "action 'wait' leads to 's' with reward 1"),
        (small(ROWS[:1]), "action 'wait' .* probability 1 there, and 0 here"),
        (small(terminal={"t": 2}), "terminal value 0 there, and 2 here"),
        (small([*ROWS, ("u", "go", "t", 1, 0)]), "the state 'u'"),
        (small(objective="minimize"), "minimizes"),
        (small(gamma="2/3"), "γ is 1/2 there, and 2/3 here"),
    ],
)
def test_a_certificate_about_another_model_is_rejected(other, difference):
    with pytest.raises(eb.CertificateError, match=difference):
        eb.verify(eb.certify(small()), other)


def test_the_same_model_may_be_written_in_another_order():
    assert "about the given" in eb.verify(eb.certify(small()), small(ROWS[::-1], states=["t", "s"]))


def test_a_model_that_leaves_its_discount_open_fits_any():
    assert "about the given" in eb.verify(eb.certify(small()), small(gamma="symbolic"))


def test_a_closed_form_covers_every_discount_but_1():
    certificate = eb.certify(small(), {"s": "go"}, gamma="symbolic")
    assert "Its policy is 'bold'" in eb.verify(certificate, small(policies={"bold": {"s": "go"}}))
    assert "Its policy is none" in eb.verify(certificate, small(policies={"shy": {"s": "wait"}}))
    with pytest.raises(eb.CertificateError, match="and 1 here"):
        eb.verify(certificate, small(gamma=1))


def test_a_malformed_certificate_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="lacks 'model'"):
        eb.verify({"format": 1})
    with pytest.raises(InputError, match=r"missing\.json"):
        eb.verify(tmp_path / "missing.json")
