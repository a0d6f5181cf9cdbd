"""Views of checked claims."""

from typing import Any

from ..claims import Cell, CheckedClaim, Report
from ..errors import listing
from ..formats.answer_files import Marks
from .diagnoses import diagnosis_blocks, diagnosis_data, place
from .document import Block, Inline, Lines, Options, Styled, Table, data, view
from .pieces import approximate, counted, equation, number, plain, real_data, tabulated, title


@view.register
def _report(report: Report, options: Options) -> list[Block]:
    blocks = title(report.model)
    for k, checked in enumerate(report.claims, start=1):
        blocks += _claim(checked, options, f"Claim {k}")
    return [*blocks, Lines([summary(report), *_first_slip(report)])]


@view.register
def _claim(checked: CheckedClaim, options: Options, name: str = "Claim") -> list[Block]:
    claim, cells = checked.claim, checked.cells
    wrong = [cell for cell in cells if cell.verdict == "wrong"]
    outcome = Styled("holds", "good")
    if wrong:
        outcome = Styled(f"is wrong in {len(wrong)} of {counted(len(cells), 'cell')}", "bad")
    sweep = (
        "" if claim.sweep is None else f" after {'in-place ' * claim.in_place}sweep {claim.sweep}"
    )
    about = [
        f"{claim.quantity.replace('_', ' ')}{sweep}, by the ",
        equation(claim.model, claim.problem),
    ]

    residuals = {claim.model.states[i]: x for i, x in checked.diagnosis.residuals.items()}
    carried = set(map(id, checked.diagnosis.carried))

    def row(cell: Cell) -> list[Inline]:
        verdict = Styled(cell.verdict, "bad" if cell.verdict == "wrong" else "good")
        labels = ["" if label is None else str(label) for label in (cell.state, cell.action)]
        exact = [_exact(cell), approximate(cell.true, options)]
        residual = residuals.get(cell.state)
        shown = "" if residual is None else approximate(residual, options) or number(residual)
        note = "follows from the writer's own values" if id(cell) in carried else cell.note
        return [*labels, cell.claimed, *exact, verdict, shown, note or ""]

    header = ["state", "action", "claimed", "exact", "decimal", "verdict", "residual", ""]
    omitted = f"It leaves out {listing(checked.left_out, 4)}."
    shown = wrong if wrong and len(cells) > options.most_rows and not options.full else cells
    return [
        Lines([[f"{name} ", outcome, ": ", about]]),
        *tabulated(header, shown, row, "llrrrlrl", options),
        *([Lines([Styled(omitted, "faint")])] if checked.left_out else []),
        *diagnosis_blocks(checked, options),
    ]


def summary(report: Report) -> Inline:
    wrong, count = sum(not checked.ok for checked in report.claims), len(report.claims)
    if wrong:
        return Styled(
            f"{wrong} of {counted(count, 'claim')} {'is' if wrong == 1 else 'are'} wrong.", "bad"
        )
    return Styled("The claim holds." if count == 1 else f"All {count} claims hold.", "good")


def _first_slip(report: Report) -> list[Inline]:
    """Across several sweeps, where it began, and how many cells deserve credit all the same."""
    carried = sum(len(checked.diagnosis.carried) for checked in report.claims)
    if not carried:
        return []
    wrong = [checked for checked in report.claims if not checked.ok and checked.attempt.entries]
    earliest = min(
        wrong, key=lambda checked: (checked.claim.sweep or 0, checked.claim.quantity != "v")
    )
    first, sweep = earliest.diagnosis.first, earliest.claim.sweep
    where = (place(first) if first else "") + ("" if sweep is None else f" in sweep {sweep}")
    return [
        f"The first slip is {where}. Right by the writer's own values: "
        f"{counted(carried, 'later wrong cell')}."
    ]


@view.register
def _marks(marks: Marks, options: Options) -> list[Block]:
    rows: list[list[Inline]] = []
    for file, result in marks.files:
        if not isinstance(result, Report):
            line = f"line {result.line}: " if result.line else ""
            rows.append([file, Styled("unreadable", "bad"), line + result.message])
            continue
        cells = [cell for checked in result.claims for cell in checked.cells]
        right = sum(cell.verdict != "wrong" for cell in cells)
        carried = sum(len(checked.diagnosis.carried) for checked in result.claims)
        causes = dict.fromkeys(cause for checked in result.claims for cause in checked.causes)
        details = [f"{right} of {counted(len(cells), 'cell')} right"]
        details += [f"{carried} more carried"] * bool(carried)
        details += [", ".join(causes) or "no known cause"] * (not result.ok)
        blank = sum(len(checked.left_out) for checked in result.claims)
        details += [f"{blank} left blank"] * bool(blank)
        details += _own_settings(result, marks)
        verdict = Styled("right", "good") if result.ok else Styled("wrong", "bad")
        rows.append([file, "partial" if blank and result.ok else verdict, "; ".join(details)])
    return [Table([], rows, "lll")]


def _own_settings(report: Report, marks: Marks) -> list[str]:
    """A marker has to see where a file changes the question, or how strictly it is judged."""
    own = (
        f"its own {key}" + (f" {raw}" if isinstance(raw, str) else "")
        for checked in report.claims
        for key in ("gamma", "policy", "start", "rounded", "tolerance")
        if (raw := checked.claim.written.get(key)) not in (None, marks.options.get(key))
    )
    return list(dict.fromkeys(own))


@data.register
def _marks_data(marks: Marks, options: Options) -> dict[str, Any]:
    def entry(result: Any) -> Any:
        return (
            data(result, options)
            if isinstance(result, Report)
            else {"ok": False, "error": str(result)}
        )

    return {
        "ok": marks.ok,
        "files": [{"file": file, **entry(result)} for file, result in marks.files],
    }


@data.register
def _report_data(report: Report, options: Options) -> dict[str, Any]:
    return {"ok": report.ok, "claims": [data(checked, options) for checked in report.claims]}


@data.register
def _claim_data(checked: CheckedClaim, options: Options) -> dict[str, Any]:
    claim = checked.claim
    return {
        "ok": checked.ok,
        "quantity": claim.quantity,
        "equation": claim.problem.equation,
        "gamma": plain(claim.problem.gamma),
        "sweep": claim.sweep,
        "causes": checked.causes,
        "left_out": list(map(str, checked.left_out)),
        "cells": [_cell_data(cell) for cell in checked.cells],
        "diagnosis": None if checked.ok else diagnosis_data(checked, options),
    }


def _exact(cell: Cell) -> Inline:
    if cell.true is None:
        return "none"
    return ", ".join(map(str, cell.true)) if isinstance(cell.true, tuple) else number(cell.true)


def _cell_data(cell: Cell) -> dict[str, Any]:
    true = cell.true
    exact = (
        list(map(str, true))
        if isinstance(true, tuple)
        else None
        if true is None
        else real_data(true)
    )
    optional = {"action": cell.action, "note": cell.note}
    return {
        "state": None if cell.state is None else str(cell.state),
        "claimed": cell.claimed,
        "exact": exact,
        "verdict": cell.verdict,
        **{key: str(value) for key, value in optional.items() if value is not None},
    }
