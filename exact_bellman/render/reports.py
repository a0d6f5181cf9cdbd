"""Views of checked claims."""

from typing import Any

from ..claims import Cell, CheckedClaim, Report
from .document import Block, Inline, Lines, Options, Styled, data, view
from .pieces import approximate, counted, equation, number, plain, tabulated, title


@view.register
def _report(report: Report, options: Options) -> list[Block]:
    blocks = title(report.model)
    for k, checked in enumerate(report.claims, start=1):
        blocks += _claim(checked, options, f"Claim {k}")
    return [*blocks, Lines([summary(report)])]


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

    def row(cell: Cell) -> list[Inline]:
        verdict = Styled(cell.verdict, "bad" if cell.verdict == "wrong" else "good")
        place = ["" if label is None else str(label) for label in (cell.state, cell.action)]
        exact = [_exact(cell), approximate(cell.true, options)]
        return [*place, cell.claimed, *exact, verdict, cell.note or ""]

    header = ["state", "action", "claimed", "exact", "decimal", "verdict", ""]
    shown = wrong if wrong and len(cells) > options.most_rows and not options.full else cells
    return [
        Lines([[f"{name} ", outcome, ": ", about]]),
        *tabulated(header, shown, row, "llrrrll", options),
    ]


def summary(report: Report) -> Inline:
    wrong, count = sum(not checked.ok for checked in report.claims), len(report.claims)
    if wrong:
        return Styled(
            f"{wrong} of {counted(count, 'claim')} {'is' if wrong == 1 else 'are'} wrong.", "bad"
        )
    return Styled("The claim holds." if count == 1 else f"All {count} claims hold.", "good")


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
        "cells": [_cell_data(cell) for cell in checked.cells],
    }


def _exact(cell: Cell) -> Inline:
    if cell.true is None:
        return "none"
    return ", ".join(map(str, cell.true)) if isinstance(cell.true, tuple) else number(cell.true)


def _cell_data(cell: Cell) -> dict[str, Any]:
    true = cell.true
    exact = (
        list(map(str, true)) if isinstance(true, tuple) else None if true is None else plain(true)
    )
    optional = {"action": cell.action, "note": cell.note}
    return {
        "state": None if cell.state is None else str(cell.state),
        "claimed": cell.claimed,
        "exact": exact,
        "verdict": cell.verdict,
        **{key: str(value) for key, value in optional.items() if value is not None},
    }
