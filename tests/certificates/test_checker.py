"""verify.py on its own, with certificates worked by hand."""

import copy
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exact_bellman.certificates import verify as checker
from exact_bellman.certificates.verify import Malformed, Rejected, verify

STORED = Path(__file__).with_name("format_1")


def written(rows, gamma, v, *, objective="maximize", terminal=None, **more):
    transitions = [row.split() for row in rows]
    model = {"gamma": gamma, "objective": objective, "states": list(v), "terminal": terminal or {}}
    return {"format": 1, "model": model | {"transitions": transitions}, "v": v, **more}


def two_state(gamma="1/2", a="22/13", b="2/13"):
    rows = ["a - a 4/5 1", "a - b 1/5 1", "b - a 1/10 0", "b - b 9/10 0"]
    return written(rows, gamma, {"a": a, "b": b})


def closed_form(a="(10 - 9*gamma)/((1 - gamma)*(10 - 7*gamma))"):
    return two_state("symbolic", a, "gamma/(10 - 17*gamma + 7*gamma^2)")


def wait_or_leave(leave, v, action, objective="maximize", **evidence):
    rows = ["s wait s 1 0", f"s leave <end> 1 {leave}"]
    evidence["policy"] = {"s": {action: "1"}}
    return written(rows, "1", {"s": v}, objective=objective, evidence=evidence)


def one_payment(reward, v):
    return written([f"s - <end> 1 {reward}"], "1/2", {"s": v})


def test_it_says_what_was_proved():
    assert "for gamma = 1/2, v is the optimal (largest) value" in verify(two_state())
    assert "every 0 <= gamma < 1" in verify(closed_form())
    of_policy = two_state() | {"policy": {"a": {"-": "1"}, "b": {"-": "1"}}}
    assert "only solution of the Bellman expectation equation" in verify(of_policy)


def test_a_rejection_names_the_state_and_the_exact_gap():
    # Raising v(a) by 1/13 changes T v − v at a by (1/2 · 4/5 − 1)/13.
    with pytest.raises(Rejected, match=r"state 'a'.* = -3/65$"):
        verify(two_state(a="23/13"))
    with pytest.raises(Rejected, match=r"state 'a' at gamma = 1/2.* = -3/5$"):
        verify(closed_form("1 + (10 - 9*gamma)/((1 - gamma)*(10 - 7*gamma))"))


@pytest.mark.parametrize("factor", ["gamma", "(1 - 2*gamma)", "(1 - 3*gamma)^2", "0"])
def test_a_closed_form_with_a_hole_is_rejected(factor):
    with pytest.raises(Rejected, match="divides by"):
        verify(closed_form(f"{closed_form()['v']['a']}*{factor}/{factor}"))


def test_a_closed_form_of_the_optimum_must_hold_for_every_gamma():
    rows = ["s now <end> 1 1", "s later t 1 0", "t - <end> 1 1000001/1000000"]
    with pytest.raises(Rejected, match="state 's'"):  # later wins above γ = 1000000/1000001
        verify(written(rows, "symbolic", {"s": "1", "t": "1000001/1000000"}))


def test_a_terminal_state_keeps_its_value():
    rows = ["s - goal 1 1"]
    verify(written(rows, "1/2", {"s": "3", "goal": "4"}, terminal={"goal": "4"}))
    with pytest.raises(Rejected, match="state 'goal'"):
        verify(written(rows, "1/2", {"s": "1", "goal": "0"}, terminal={"goal": "4"}))


@pytest.mark.parametrize(
    ("rows", "gamma", "v", "message"),
    [
        (["s - s 1/2 0"], "1/2", "0", "sum to 1/2, a gap of -1/2"),
        (["s - s 2 0", "s - <end> -1 0"], "1/2", "0", "-1 is negative"),
        (["s - s 1 1"], "2", "-1", "not between 0 and 1"),
        ([], "1/2", "0", "no action"),
    ],
)
def test_the_model_must_be_a_model(rows, gamma, v, message):
    with pytest.raises(Rejected, match=message):
        verify(written(rows, gamma, {"s": v}))


def test_a_policy_must_be_a_policy():
    with pytest.raises(Rejected, match="sum to 2"):
        verify(two_state() | {"policy": {"a": {"-": "2"}, "b": {"-": "1"}}})


@pytest.mark.parametrize(("objective", "leave"), [("maximize", "-3"), ("minimize", "3")])
@pytest.mark.parametrize("potential", ["0", "3", "-3", "10^50"])
def test_at_gamma_1_a_solution_that_a_tied_loop_beats_is_rejected(objective, leave, potential):
    verify(wait_or_leave(leave, "0", "wait", objective, stationary={"s": "1"}))
    with pytest.raises(Rejected, match="action 'wait' may beat v; the potential falls short by 3"):
        verify(wait_or_leave(leave, leave, "leave", objective, potential={"s": potential}))


@pytest.mark.parametrize("weight", ["0", "1", "-1"])
def test_at_gamma_1_a_solution_that_the_policy_does_not_attain_is_rejected(weight):
    verify(wait_or_leave("5", "5", "leave"))
    for v, action in [("5", "wait"), ("7", "wait"), ("7", "leave")]:
        with pytest.raises(Rejected, match="state 's'"):
            verify(wait_or_leave("5", v, action, stationary={"s": weight}))


def test_at_gamma_1_a_loop_may_settle_but_not_oscillate():
    evidence = {"stationary": {"a": "1", "b": "1"}}
    policy = {"a": {"-": "1"}, "b": {"-": "1"}}
    mixing = ["a - a 1/2 1", "a - b 1/2 1", "b - a 1/2 -1", "b - b 1/2 -1"]
    verify(written(mixing, "1", {"a": "1", "b": "-1"}, policy=policy, evidence=evidence))
    swapping = ["a - b 1 1", "b - a 1 -1"]
    with pytest.raises(Rejected, match="miss v by 1/2"):
        verify(written(swapping, "1", {"a": "1/2", "b": "-1/2"}, policy=policy, evidence=evidence))
    evidence["stationary"]["a"] = "3"  # these weights would give (1/2, −3/2) a mean of 0
    with pytest.raises(Rejected, match="not stationary"):
        verify(written(mixing, "1", {"a": "1/2", "b": "-3/2"}, policy=policy, evidence=evidence))


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", "-4"), ("1/2/4", "1/8"), ("1 - 2 - 3", "-4"), ("2.5e-1", "1/4"), ("(1/2)**0", "1")],
)
def test_formulas_read_as_in_school(text, value):
    verify(one_payment(value, text))


def test_numbers_may_be_of_any_length():
    verify(one_payment("9" * 5000, "10^5000 - 1"))
    with pytest.raises(Rejected, match=f"= -1/1{'0' * 5000}$"):
        verify(one_payment("0", "1/10^5000"))


@pytest.mark.parametrize(
    "text",
    [
        *["", "1 +", "(1", "1)", "1 2", "x", "oo", "gamma", "2^-1", "2^(1/2)", "٣", "1e999999999"],
        *["gamma^999999999", "gamma^99999", "((9^999)^999)^999", "(" * 9999, "9^999*" * 999 + "1"],
        *[1, 0.5, None, ["1"]],
    ],
    ids=lambda text: str(text)[:20],
)
def test_a_value_that_is_unreadable_or_too_large_is_malformed(text):
    with pytest.raises(Malformed, match=r"v at 's'|must be numbers"):
        verify(one_payment("0", text))


def places(item, path=()):
    """The path to every part of a JSON document."""
    children = item if isinstance(item, dict) else range(len(item)) if type(item) is list else ()
    for key in children:
        yield (*path, key)
        yield from places(item[key], (*path, key))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_stored_certificates_verify_and_no_part_may_have_the_wrong_type(path):
    stored = checker.load(path)
    assert verify(stored).startswith("Proved")
    for *way, last in places(stored):
        for wrong in (None, True, 1.5, [[]], {"?": []}):
            parent = broken = copy.deepcopy(stored)
            for key in way:
                parent = parent[key]
            parent[last] = wrong
            with pytest.raises(Malformed):
                verify(broken)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 1"),
        ({"polcy": {}}, "unknown key 'polcy'"),
        ({"v": {"a": "22/13"}}, "v lacks 'b'"),
        ({"evidence": {"cuts": ["1/2", "1/4"]}}, "cuts must rise"),
    ],
)
def test_a_malformed_certificate_gets_a_clear_error(change, message):
    with pytest.raises(Malformed, match=message):
        verify(two_state() | change)


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (json.dumps(two_state()), 0, "Proved"),
        (json.dumps(two_state(a="2")), 1, "Rejected: state 'a'"),
        ('{"format": 1, "format": 1}', 2, "the key 'format' is repeated"),
        ("[" * 100_000, 2, "cannot read this as JSON"),
    ],
    ids=["proved", "wrong", "repeated key", "not JSON"],
)
def test_it_runs_when_copied_out_with_no_package_installed(tmp_path, content, status, message):
    shutil.copy(checker.__file__, tmp_path)
    (tmp_path / "certificate.json").write_text(content)
    command = [sys.executable, "-I", "-S", "verify.py", "certificate.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status
    assert message in done.stdout + done.stderr
