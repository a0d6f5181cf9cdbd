"""`diagnose`: the first slip, what follows from it, and every mistake that fits."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...errors import InputError, listing
from ...numbers import Exact
from ...solvers.written import WrittenBackup
from ..cells import Cell
from . import mistakes  # noqa: F401 (they register themselves)
from .attempt import Attempt, Entry, Finding
from .other_sweeps import other_sweep
from .own_values import own_values
from .residuals import culprit, residuals
from .reward_timing import rewards_as_labels
from .roundings import loose_roundings, rounded_steps
from .symbols import at_point, difference, differs_at
from .trials import NO_RESULT, mistakes_that_fit
from .variants import MISTAKES

MOST_TRANSITIONS = 50_000
MOST_TERMS = 1_000_000  # sweeps × transitions
MOST_STATES_UNSCREENED = 1000  # where each mistake needs a solve of its own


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
    diagnosis = Diagnosis(tuple(loose_roundings(attempt)), first=wrong[0])
    if attempt.entries:
        with suppress(*NO_RESULT):
            diagnosis = _of_backups(attempt, diagnosis.findings, _worth_trying(attempt, wrong[0]))
    first = diagnosis.first or wrong[0]
    if (gap := difference(first)) is not None:
        return replace(diagnosis, difference=gap, witness=differs_at(attempt, first))
    return diagnosis


def _worth_trying(attempt: Attempt, wrong: Cell) -> set[str]:
    """A mistake that gives a closed form also gives its value at any one point."""
    if difference(wrong) is not None and (point := differs_at(attempt, wrong, least=11)):
        with suppress(InputError):  # another cell has a pole there
            return {"other-gamma", *(f.id for f in diagnose(at_point(attempt, point)).findings)}
    return {*MISTAKES, "other-sweep"}


def _of_backups(attempt: Attempt, roundings: tuple[Finding, ...], ids: set[str]) -> Diagnosis:
    claim, own = attempt.claim, own_values(attempt)

    def is_carried(entry: Entry) -> bool:
        follows = own and own.is_tainted and own.backup(attempt.problem, entry.i, entry.k)
        return bool(follows and follows.tainted and follows.admits(entry.typed))

    carried = list(filter(is_carried, attempt.wrong))
    carried_places = {entry[:2] for entry in carried}
    slips = [entry for entry in attempt.wrong if entry[:2] not in carried_places]
    fixed = claim.sweep is None and claim.quantity == "v"
    findings = list(roundings)
    if searched := _is_searchable(attempt):
        findings += mistakes_that_fit(attempt, ids, own, slips)
        if all(entry.i in claim.model.pinned for entry in attempt.wrong):
            findings += rewards_as_labels(attempt)
        findings += other_sweep(attempt) if "other-sweep" in ids else ()
        findings += rounded_steps(attempt)
        findings.sort(key=lambda finding: finding.is_local)
    if carried and (not slips or any(finding.is_local for finding in findings)):
        places = listing(map(attempt.place, carried))
        message = f"a right backup of the writer's own wrong values gives {places}"
        findings.append(Finding("carried-error", message))
    first = (slips or attempt.wrong)[0]
    return Diagnosis(
        tuple(findings),
        searched,
        first.cell,
        attempt.right_backup(first),
        tuple(entry.cell for entry in carried),
        residuals(attempt) if fixed else {},
        culprit(attempt) if fixed else None,
    )


def _is_searchable(attempt: Attempt) -> bool:
    model, sweep = attempt.claim.model, attempt.claim.sweep
    whole = len({entry.i for entry in attempt.entries} | model.pinned.keys()) == len(model.states)
    return (
        attempt.transitions <= MOST_TRANSITIONS
        and attempt.transitions * (sweep or 0) <= MOST_TERMS
        and (whole or sweep is not None or len(model.states) <= MOST_STATES_UNSCREENED)
    )
