"""`diagnose`: the first slip, what follows from it, and every mistake that fits."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from operator import ge, gt, le, lt, ne

from flint import fmpq

from ...errors import InputError
from ...numbers import Exact, Formula, names_in, substitute
from ...solvers.conditions import conditions
from ...solvers.written import WrittenBackup
from ..cells import Cell
from . import mistakes, reward_timing  # noqa: F401 (they register themselves)
from .attempt import Attempt, Entry, Finding
from .other_sweeps import other_sweep
from .own_values import own_values
from .residuals import culprit, residuals
from .roundings import loose_roundings, rounded_steps
from .trials import NO_RESULT, mistakes_that_fit

MOST_TRANSITIONS = 50_000
MOST_TERMS = 1_000_000  # sweeps × transitions
MOST_STATES_UNSCREENED = 1000  # where each mistake needs a solve of its own

_RELATIONS = {">=": ge, ">": gt, "<=": le, "<": lt, "!=": ne}


@dataclass(frozen=True)
class Diagnosis:
    """Why a claim is wrong. States are keyed by number, and values are `Exact`."""

    findings: tuple[Finding, ...] = ()
    searched: bool = False  # were all the known mistakes tried?
    first: Cell | None = None  # the first wrong cell that follows from no earlier one
    backup: WrittenBackup | None = None  # how that cell should have gone
    carried: tuple[Cell, ...] = ()  # wrong, but right backups of the writer's own values
    residuals: Mapping[int, Exact] = field(default_factory=dict)
    culprit: int | None = None  # the one state that explains every residual
    difference: Exact = None  # claimed − exact in the first cell, for a closed form
    witness: Mapping[str, Exact] | None = None  # values of the symbols at which that shows


def diagnose(attempt: Attempt) -> Diagnosis:
    wrong = [cell for cell in attempt.cells if cell.verdict == "wrong"]
    if not wrong:
        return Diagnosis()
    findings = list(loose_roundings(attempt))
    with suppress(*NO_RESULT):
        if attempt.entries:
            return _of_backups(attempt, findings)
    return Diagnosis(tuple(findings), False, wrong[0], **_closed_form(attempt, wrong[0]))


def _of_backups(attempt: Attempt, findings: list[Finding]) -> Diagnosis:
    claim, own = attempt.claim, own_values(attempt)

    def is_carried(entry: Entry) -> bool:
        follows = own and own.backup(attempt.problem, entry.i, entry.k)
        return bool(follows and follows.tainted and follows.admits(entry.typed))

    carried = list(filter(is_carried, attempt.wrong))
    carried_places = {entry[:2] for entry in carried}
    slips = [entry for entry in attempt.wrong if entry[:2] not in carried_places]
    fixed = claim.sweep is None and claim.quantity == "v"
    if searched := _is_searchable(attempt, fixed):
        fitting = list(mistakes_that_fit(attempt, own, slips))
        findings = [*findings, *fitting, *other_sweep(attempt), *rounded_steps(attempt)]
        if carried and (not slips or any(finding.is_local for finding in fitting)):
            places = "; ".join(map(attempt.place, carried[:12])) + "; …" * (len(carried) > 12)
            message = f"a right backup of the writer's own wrong values gives {places}"
            findings.append(Finding("carried-error", message))
        findings.sort(key=lambda finding: finding.is_local)
    first = (slips or attempt.wrong)[0]
    return Diagnosis(
        tuple(findings),
        searched,
        first.cell,
        attempt.right_backup(first),
        tuple(entry.cell for entry in carried),
        residuals(attempt) if fixed else {},
        culprit(attempt) if fixed else None,
        **_closed_form(attempt, first.cell),
    )


def _is_searchable(attempt: Attempt, fixed: bool) -> bool:
    model = attempt.claim.model
    screened = fixed and len(attempt.entries) + len(model.pinned) >= len(model.states)
    return (
        attempt.transitions <= MOST_TRANSITIONS
        and attempt.transitions * (attempt.claim.sweep or 0) <= MOST_TERMS
        and (
            screened
            or attempt.claim.sweep is not None
            or len(model.states) <= MOST_STATES_UNSCREENED
        )
    )


def _closed_form(attempt: Attempt, cell: Cell) -> dict[str, Exact]:
    """The difference of two formulas, and a simple valid point at which it is not zero."""
    pair = cell.typed.value, cell.true
    if not all(isinstance(x, Formula | fmpq) for x in pair) or not any(map(names_in, pair)):
        return {}
    difference, holding = pair[0] - pair[1], conditions(attempt.problem)
    names = sorted({name for x in (*pair, *(c.left for c in holding)) for name in names_in(x)})
    for start in islice(count(2), 200):
        point = {name: fmpq(1, start + k) for k, name in enumerate(names)}
        with suppress(InputError):
            valid = all(_RELATIONS[c.relation](substitute(c.left, point), c.right) for c in holding)
            if valid and substitute(pair[0], point) != substitute(pair[1], point):
                return {"difference": difference, "witness": point}
    return {"difference": difference}
