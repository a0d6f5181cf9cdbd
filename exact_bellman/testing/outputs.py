"""Reading what a solver returned. Anything short of a whole answer is refused."""

from collections.abc import Hashable, Mapping
from typing import Any

from ..errors import InputError, listing, located, quoted
from ..formats.float_arrays import action_columns
from ..model import MDP, Labels
from ..model.labels import as_list, is_list
from ..numbers import exact, is_float, names_in


def read_values(actual: Any, model: MDP) -> list[Any]:
    """A number for each state."""
    ended = dict.fromkeys(_ended(model), 0)
    entries = {**ended, **model.pinned, **_by_state(actual, model, grid=True)}
    if missing := [state for i, state in enumerate(model.states) if i not in entries]:
        raise InputError(f"there is no value for state {listing(missing)}")
    return [_number(entries[i], state) for i, state in enumerate(model.states)]


def read_q_values(actual: Any, model: MDP) -> dict[Hashable, dict[Hashable, Any]]:
    """A number for each action of each state. An array's other cells are not read."""
    if isinstance(actual, Mapping) and not any(state in actual for state in model.states):
        actual = _rows_of_pairs(actual, model)
    rows, columns, q = _by_state(actual, model), action_columns(model), {}
    left_out = {i for i in _ended(model) if i not in rows or rows[i] is None}
    for i, state in enumerate(model.states):
        if i not in left_out and (actions := model.action_labels(i)):
            with located(f"state {quoted(state)}"):
                row = _by_action(rows.get(i, {}), actions, columns)
            q[state] = {action: _number(row[action], (state, action)) for action in actions}
    return q


def read_policy(policy: Any, model: MDP) -> Any:
    """The policy with the model's own labels, where it had the columns of an array."""
    if policy is None or isinstance(policy, str):
        return policy
    columns = action_columns(model)

    def relabelled(i: int, entry: Any) -> Any:
        if isinstance(entry, Mapping | str) or columns.find(entry) is not None:
            return entry
        if not is_list(entry):
            return columns[int(entry)] if entry in range(len(columns)) else entry
        is_mask = getattr(entry, "dtype", None) == "bool"
        row = as_list(entry.astype(int) if is_mask else entry, "probabilities")
        if len(row) == 1 < len(model.table[i]):  # a column vector of actions
            return relabelled(i, row[0])
        return dict(zip(columns, row, strict=True)) if len(row) == len(columns) else row

    actions = {i: relabelled(i, entry) for i, entry in _by_state(policy, model).items()}
    for i in _ended(model):
        if actions.get(i) in (None, -1):
            actions[i] = model.table[i][0].action
    return {model.states[i]: action for i, action in actions.items()}


def _ended(model: MDP) -> list[int]:
    """States such as FrozenLake's holes, where every action pays nothing and ends the episode."""
    return [
        i
        for i, choices in enumerate(model.table)
        if not any(choice.reward != 0 or choice.successors for choice in choices)
    ]


def _by_state(actual: Any, model: MDP, grid: bool = False) -> dict[int, Any]:
    """The entries by state number. A list needs them all, so that none can slip by one."""
    if not isinstance(actual, Mapping):
        shape, actual = getattr(actual, "shape", ()), as_list(_plain(actual), "it")
        size, wanted = len(actual), len(model.states)
        drawn = grid and model.layout and actual and all(map(is_list, actual))
        if size != wanted and not drawn:
            sink = size == wanted + 1 and any(c.ends for row in model.table for c in row)
            hint = "; if the last is a sink that the arrays added, leave it out" if sink else ""
            if len(shape) > 1:
                hint += f"; its shape is {tuple(shape)}, and the first axis must be the states"
            raise InputError(f"there are {size} entries for {wanted} states{hint}")
    elif not actual:
        raise InputError("it is empty")
    return model.by_number(actual)


def _rows_of_pairs(q: Mapping[Any, Any], model: MDP) -> dict[Hashable, dict[Hashable, Any]]:
    rows = {s: {a: q[s, a] for a in row if (s, a) in q} for s, row in model.actions.items()}
    if q and not any(rows.values()):
        raise InputError("its keys are neither states nor pairs (state, action)")
    return {state: row for state, row in rows.items() if row}


def _by_action(row: Any, actions: Labels, columns: Labels) -> Mapping[Hashable, Any]:
    if isinstance(row, Mapping):
        given = {actions[actions.number(action)]: x for action, x in row.items()}
        if missing := [action for action in actions if action not in given]:
            raise InputError(f"there is no value for action {listing(missing)}")
        return given
    row = as_list(_plain(row), "its row")
    if len(row) not in (len(columns), len(actions)):
        raise InputError(f"there are {len(row)} values for {len(actions)} actions")
    return dict(zip(columns if len(row) == len(columns) else actions, row, strict=True))


def _number(raw: Any, where: Hashable) -> Any:
    """A float as it is. Anything else is exact, so typed digits earn it no slack."""
    raw = _plain(raw)
    if is_list(raw) and len(column := as_list(raw, "it")) == 1:
        raw = column[0]
    with located(f"at {quoted(where)}"):
        if is_float(raw) and raw == raw:
            return raw
        if names_in(value := exact(raw, infinite=True)):
            raise InputError(f"expected a number, not {quoted(raw)}")
    return value


def _plain(item: Any) -> Any:
    """Tensors and arrays of any library as NumPy's, and one with no axes as its scalar."""
    is_array = hasattr(item, "__array__") and hasattr(item, "ndim")
    return item.__array__()[()] if is_array else item
