"""Where a table keeps its states and values. A reader returns None for a table of another kind."""

import re
from typing import NamedTuple

from ..errors import InputError, located
from ..model.values import WALLS, is_blank
from .cells import row_at, trimmed
from .columns import Claims, Column, Subject, claims_of
from .documents import Listed
from .headers import is_corner, quantity_of, sweep_of

Rows = list[Listed]


class Reading(NamedTuple):
    claims: Claims
    doubt: float  # the lines taken for titles; of two readings, the one with less doubt is meant


def states_down(subject: Subject, rows: Rows) -> Reading | None:
    """A row for each state, with a value, or a column for each sweep or action."""
    rows = _states_first(rows)
    found = (
        (c, k)
        for c in range(min(len(rows[0]) - 1, 3))
        for k, row in enumerate(rows)
        if subject.state(row[c]) is not None
    )
    c, start = next(found, (-1, -1))
    if c < 0:
        return None
    titles, body = rows[:start], rows[start:]
    header = titles.pop() if titles and any(titles[-1][c + 1 :]) else None
    if header and not is_corner(header[c]) and any(map(subject.is_value, header[c + 1 :])):
        body.insert(0, header)  # a misspelled state is no header
    states = []
    for row in body:
        with located(line=row.line):
            i = subject.state(row[c])
            states.append(subject.model.labels.read(row[c]) if i is None else i)
    if header is None and subject.is_value(body[0][c]) and states != sorted(states):
        return None  # these are values that happen to be the numbers of states
    cells = [row[c + 1 :] for row in body]
    unnamed = header is None or header[c:] == ["", "0"]  # pandas calls an unnamed column 0
    headings = header[c + 1 :] if header and not unnamed else [""] * len(cells[0])
    return Reading(_claims(subject, states, headings, cells, body), len(titles))


def states_across(subject: Subject, rows: Rows) -> Reading | None:
    """States as the header, above a row of values or a row for each sweep."""
    for start, row in enumerate(rows[:-1]):
        states = [subject.state(cell) for cell in row if cell]
        if None not in states[1:] and len(set(states) - {None}) > 1:
            body = trimmed(rows[start:])
            turned = [row_at(row.line, list(column)) for column in zip(*body, strict=True)]
            reading = states_down(subject, turned)
            return reading and Reading(reading.claims, start + reading.doubt)
        if len(states) > 1 and all(map(subject.is_value, filter(None, row))):
            break
    return None


def unlabelled(subject: Subject, rows: Rows) -> Reading | None:
    """Values alone: a list in state order, a grid, or several of them, each under "sweep k"."""
    blocks: list[tuple[Rows, Rows]] = [([], [])]
    for row in rows:
        titles, body = blocks[-1]
        if _is_data(subject, row) or (body and not _sweep_title(row)):
            body.append(row)
        elif body:
            blocks.append(([row], []))
        else:
            titles.append(row)
    if not all(body for _, body in blocks):
        return None
    readings = [_block(subject, titles, _without_index(trimmed(body))) for titles, body in blocks]
    return Reading([c for r in readings for c in r.claims], sum(r.doubt for r in readings))


READERS = (states_across, states_down, unlabelled)


def _states_first(rows: Rows) -> Rows:
    """The column headed "state" moved to the front, unless only an index precedes it."""
    for row in rows[:20]:
        for c, cell in enumerate(row):
            if cell.lower() == "state" and any(quantity_of(h) or sweep_of(h) for h in row[:c]):
                return [row_at(r.line, [r[c], *r[:c], *r[c + 1 :]]) for r in rows]
    return rows


def _block(subject: Subject, titles: Rows, body: Rows) -> Reading:
    model, quantity = subject.model, subject.options.get("quantity", "v")
    height, width = len(body), len(body[0])
    sizes = len(model.states), len(model.states) - len(model.pinned)
    headings = [cell for cell in titles[-1] if cell] if titles else []
    sweep = _sweep_title(titles[-1]) if titles else None
    headed = len(headings) == width and all(sweep_of(h) or quantity_of(h) for h in headings)
    doubt = len(titles) - bool(headed or sweep)
    if height in sizes and quantity == "q":
        return Reading([subject.claim("q", sweep, body)], doubt + 0.5)
    if height in sizes and (headed or width > 1):
        states = list(model.by_number(range(height)))
        claims = _claims(subject, states, headings if headed else [""] * width, body, body)
        return Reading(claims, doubt if headed else doubt + 0.5)
    is_list = 1 in (height, width) and height * width in sizes
    if quantity == "q" or not (is_list or model.layout):
        raise InputError(f"{height} rows of {width} values do not fit {sizes[0]} states")
    values = [cell for row in body for cell in row] if is_list else body
    with located(line=body[0].line):
        subject.check_cells(model.by_number(values).values(), quantity)
    return Reading([subject.claim(quantity, sweep, values)], doubt)


def _claims(
    subject: Subject,
    states: list[int],
    headings: list[str],
    cells: Rows | list[list[str]],
    body: Rows,
) -> Claims:
    columns = [Column(heading, column) for heading, *column in zip(headings, *cells, strict=True)]
    names = [subject.model.labels.names[i] for i in states]
    return claims_of(subject, names, columns, [row.line for row in body])


def _is_data(subject: Subject, row: Listed) -> bool:
    """A mistyped number counts too, so that it is reported and not taken for a title."""
    filled = [cell.casefold() for cell in row if not is_blank(cell) and cell.lower() not in WALLS]
    if subject.options.get("quantity") == "actions":
        return all(cell in subject.actions or not re.search(r"\w\w", cell) for cell in filled)
    numbers = [subject.is_value(c) or bool(re.fullmatch(r"[-+.,0-9]+|nan", c)) for c in filled]
    return all(numbers) or (numbers[0] and sum(numbers) > 1)


def _sweep_title(row: Listed) -> str | None:
    return sweep_of(" ".join(filter(None, row)), bare=False)


def _without_index(body: Rows) -> Rows:
    """Without the row and column numbers that pandas writes around an array."""

    def counts(axis: list[str]) -> bool:
        return any(axis == [str(k + first) for k in range(len(axis) or 1)] for first in (0, 1))

    if body[0][0] == "" and counts(body[0][1:]) and counts([row[0] for row in body[1:]]):
        return [row_at(row.line, row[1:]) for row in body[1:]]
    return body
