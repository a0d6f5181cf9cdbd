"""From the columns beside a table's states to claims."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import BellmanError, InputError, located, quoted
from ..model import MDP
from ..model.keys import Keyed
from ..model.values import is_blank
from ..numbers import GAMMA, exact
from .headers import quantity_of, sweep_of

Claims = list[dict[str, Any]]


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]


@dataclass(frozen=True)
class Subject:
    """What a table is about: the model, and what the options say."""

    model: MDP
    options: Mapping[str, Any]

    @cached_property
    def actions(self) -> set[str]:
        return {str(c.action).casefold() for row in self.model.table for c in row if c.outcomes}

    def state(self, cell: str) -> int | None:
        i = self.model.labels.find_typed(cell)
        if i is None and re.fullmatch(r"[0-9]+\.[0-9]*(e\+[0-9]{2})?", cell):
            return self.model.labels.find(exact(cell))  # numpy.savetxt writes 1 as 1.000e+00
        return i

    def is_value(self, cell: str) -> bool:
        try:
            self.check_value(cell)
        except BellmanError:
            return False
        return True

    def check_value(self, cell: str) -> None:
        if re.search(r"[0-9] [-+−][0-9.]+$", cell):
            raise InputError(f"{quoted(cell)} looks like two numbers in one cell")
        self.model.read_value(cell, GAMMA, infinite=True)

    def check_cells(self, cells: Iterable[str], quantity: str) -> None:
        for cell in cells if quantity != "actions" else ():
            if not is_blank(cell):
                self.check_value(cell)

    def claim(self, quantity: str, sweep: str | None, values: Any) -> dict[str, Any]:
        said = self.options.get("sweep")
        if sweep and said is not None and str(said) != sweep:
            raise InputError(f"the table says sweep {sweep}, but --sweep says {said}")
        return {"quantity": quantity, "values": values} | ({"sweep": sweep} if sweep else {})


def claims_of(
    subject: Subject, states: list[str], columns: list[Column], lines: list[int]
) -> Claims:
    """A claim for each column, or one of q for them all."""
    columns = [column for column in columns if any(column.cells)]
    headings, asked = [heading for heading, _ in columns], subject.options.get("quantity")
    by_action = subject.actions.issuperset(map(str.casefold, headings)) and asked in (None, "q")
    if columns and by_action:
        if asked is None and all(map(sweep_of, headings)):
            raise InputError("the headings could be actions or sweeps; give --quantity q or v")
        rows = zip(*(cells for _, cells in columns), strict=True)
        q = [
            _keyed(headings, row, [line] * len(row)) for row, line in zip(rows, lines, strict=True)
        ]
        return [subject.claim("q", None, _keyed(states, q, lines))]
    if len(columns) > 1:
        named = (cell.casefold() for cell in columns[0].cells if cell)
        of_q = "q" in (asked, *map(quantity_of, headings)) or len(set(states)) < len(states)
        if of_q and subject.actions.issuperset(named):
            return [
                subject.claim(
                    "q", sweep_of(heading), _q_rows(states, columns[0].cells, cells, lines)
                )
                for heading, cells in columns[1:]
            ]
        if not any(headings):
            return _counted_sweeps(subject, states, columns, lines)
        columns = [column for column in columns if not _is_remark(subject, column)]
    return [_one_claim(subject, states, column, lines) for column in columns]


def _one_claim(
    subject: Subject, states: list[str], column: Column, lines: list[int]
) -> dict[str, Any]:
    is_actions = quantity_of(column.heading) == "actions"
    quantity = "actions" if is_actions else subject.options.get("quantity", "v")
    for cell, line in zip(column.cells, lines, strict=True):
        with located(line=line):
            subject.check_cells([cell], quantity)
    return subject.claim(quantity, sweep_of(column.heading), _keyed(states, column.cells, lines))


def _is_remark(subject: Subject, column: Column) -> bool:
    """Text under an unknown heading is left alone, but numbers are never dropped."""
    if quantity_of(column.heading) or sweep_of(column.heading):
        return False
    if any(map(subject.is_value, column.cells)):
        raise InputError(
            f"cannot tell what the column {quoted(column.heading)} holds; "
            "head it value, or sweep 1, sweep 2, …"
        )
    return True


def _counted_sweeps(
    subject: Subject, states: list[str], columns: list[Column], lines: list[int]
) -> Claims:
    first = str(subject.options.get("sweep"))
    if not re.fullmatch("[0-9]{1,9}", first):
        raise InputError(
            f"the table has {len(columns)} columns of values and no header; head them sweep 1, "
            "sweep 2, …, or give the first one's number with --sweep"
        )
    return [
        _one_claim(subject, states, column, lines) | {"sweep": str(sweep)}
        for sweep, column in enumerate(columns, start=int(first))
    ]


def _keyed(keys: Sequence[str], entries: Sequence[Any], lines: Sequence[int]) -> Keyed:
    keyed = Keyed(lines[0])
    for key, entry, line in zip(keys, entries, lines, strict=True):
        if key in keyed:
            raise InputError(f"{quoted(key)} is given twice", line=line)
        keyed[key], keyed.lines[key] = entry, line
    return keyed


def _q_rows(
    states: list[str], actions: Sequence[str], values: Sequence[str], lines: list[int]
) -> Keyed:
    rows: dict[str, list[tuple[str, str, int]]] = {}
    for state, action, value, line in zip(states, actions, values, lines, strict=True):
        rows.setdefault(state, []).append((action, value, line))
    by_action = [_keyed(*zip(*cells, strict=True)) for cells in rows.values()]
    return _keyed(list(rows), by_action, [cells[0][2] for cells in rows.values()])
