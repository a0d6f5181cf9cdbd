"""Estimates of v and q as people and programs give them. A float counts to its last bit."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError, listing, located, quoted
from ..model import MDP
from ..model.labels import as_list, is_list
from ..model.values import by_number, is_blank
from ..numbers import ZERO, Exact, Infinite, Vector, binary_value, is_float
from ..solvers import Problem, Values
from ..solvers.sweeps import sweep_zero
from .norms import is_rational
from .results import live_states

QTable = list[list[Exact]]  # by state and choice; a terminal state's one entry is its value


def read_entry(model: MDP, raw: Any, gamma: Exact) -> Exact:
    if is_list(raw) and len(raw) == 1:  # a column vector
        (raw,) = raw
    value = binary_value(raw) if is_float(raw) else raw
    if isinstance(value, Infinite):
        raise InputError(f"expected a finite number, not {quoted(raw)}")
    return model.read_value(value, gamma)


def read_v(model: MDP, problem: Problem, v: Any, *, missing: Exact = None) -> Vector:
    """One number for all states, or one for each. Terminal states keep their own values."""
    if isinstance(v, Values) and v.model is model and is_rational(v.vector):
        if all(v.vector[i] == value for i, value in model.pinned.items()):
            return v.vector  # as it is, without reducing its long fractions
    elif isinstance(v, str) and v in (*model.named_weights, "uniform"):
        raise InputError(f"expected an estimate of v; give a policy as policy={v!r}")
    live = live_states(problem)
    values = [ZERO] * len(model.states)
    with located("estimate"):
        given = model.by_number(v) if _is_table(v) else dict.fromkeys(live, v)
        _refuse_gaps([model.states[i] for i in live if is_blank(given.get(i))], missing)
        for i in live:
            with located(f"state {quoted(model.states[i])}"):
                raw = given.get(i)
                values[i] = missing if is_blank(raw) else read_entry(model, raw, problem.gamma)
    return sweep_zero(problem, Vector(values))


def read_q(model: MDP, problem: Problem, q: Any, *, missing: Exact = None) -> QTable:
    """One number for all, {(state, action): q}, {state: {action: q}}, or rows by state."""
    table = [[row[0].reward] for row in problem.table]
    with located("estimate"):
        rows = by_number(_by_state(q), model.labels, model.table) if _is_table(q) else None
        for i in live_states(problem):
            actions = model.action_labels(i)
            with located(f"state {quoted(model.states[i])}"):
                row = [q] * len(actions) if rows is None else rows.get(i, {})
                if isinstance(row, Mapping):
                    given = {actions.read(action): raw for action, raw in row.items()}
                    row = [given.get(k) for k in range(len(actions))]
                row = as_list(row, "q, as {action: value},")
                if len(row) != len(actions):
                    raise InputError(f"there are {len(row)} values for {len(actions)} actions")
                _refuse_gaps([a for a, x in zip(actions, row, strict=True) if is_blank(x)], missing)
                table[i] = [
                    missing if is_blank(x) else read_entry(model, x, problem.gamma) for x in row
                ]
    return table


def read_weights(model: MDP, problem: Problem, weights: Any) -> Vector:
    """A weight from 0 up for each state that is not terminal, read as a model's entries are."""
    values = [ZERO] * len(model.states)
    with located("weights"):
        given, live = model.by_number(weights), live_states(problem)
        _refuse_gaps([model.states[i] for i in live if is_blank(given.get(i))], None)
        for i in live:
            with located(f"state {quoted(model.states[i])}"):
                values[i] = model.read_value(given[i], problem.gamma)
                if values[i] < 0:
                    raise InputError("a weight cannot be negative")
    return Vector.cleared(values)


def _is_table(given: Any) -> bool:
    return isinstance(given, Mapping) or is_list(given)


def _by_state(q: Any) -> Any:
    if not isinstance(q, Mapping) or any(map(_is_table, q.values())):
        return q
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in q):
        raise InputError("q is written {state: {action: value}}")
    rows: dict[Any, dict[Any, Any]] = {state: {} for state, _ in q}
    for (state, action), value in q.items():
        rows[state][action] = value
    return rows


def _refuse_gaps(labels: list[Any], missing: Exact) -> None:
    if labels and missing is None:
        raise InputError(f"no value is given for {listing(labels)}")
