"""A claim judged at a relative tolerance, and what to say when it fails:

|given − exact| ≤ tol · (the largest finite |exact|, or 1 if that is 0)
"""

from typing import Any, NamedTuple

from flint import fmpq

from ..claims import Cell, CheckedClaim, Checker
from ..errors import InputError, listing, located, quoted
from ..numbers import ONE, POSITIVE_INFINITY, ZERO, Exact, Infinite, decimal, exact, names_in, text
from ..solvers import Problem

DEFAULT_TOL = 1e-9
LONGEST_FRACTION = 200  # bits


class Mismatch(NamedTuple):
    checker: Checker
    checked: CheckedClaim
    tol: Exact
    scale: Exact

    def causes(self) -> list[str]:
        """A loose tolerance fits many sweeps, so the diagnosis first tries a tight one."""
        findings: Any = ()
        if self.tol > (tight := exact(DEFAULT_TOL)):
            claim = {**self.checked.claim.written, "tolerance": tight * self.scale}
            findings = self.checker.check(claim).claims[0].diagnosis.findings
        return [finding.message for finding in findings or self.checked.diagnosis.findings]

    def lines(self, heading: str, given: str = "given") -> list[str]:
        """How many cells are wrong, and the worst of them."""
        cells = self.checked.cells
        wrong = [cell for cell in cells if cell.verdict == "wrong"]
        worst = max(wrong, key=_error)
        where = f"state {quoted(worst.state)}"
        where += f", action {quoted(worst.action)}" if self.checked.claim.quantity == "q" else ""
        error, value = _error(worst), worst.typed.value
        relative = (
            "" if isinstance(error, Infinite) else f" (relative: {brief(error / self.scale)})"
        )
        return [
            f"{heading}: {len(wrong)} of {len(cells)} are off by more than "
            f"{brief(self.tol * self.scale)} (tol={brief(self.tol)} × {brief(self.scale)})",
            f"  worst: {where}",
            f"  {given}: {shown(value) if worst.claimed == text(value) else worst.claimed}",
            f"  exact: {shown(worst.true)}",
            f"  error: {brief(error)}{relative}",
        ]


def mismatch(checker: Checker, claim: dict[str, Any], tol: Any) -> Mismatch | None:
    """None if the claim holds. It runs no diagnosis."""
    tol = read_tol(tol)
    checked = checker.check({**claim, "tolerance": 0}).claims[0]
    for cell in checked.cells:
        _refuse_symbols(cell.true)
    finite = [abs(cell.true) for cell in checked.cells if not isinstance(cell.true, Infinite)]
    scale = max(finite, default=ZERO) or ONE
    if not checked.ok:
        checked = checker.check({**claim, "tolerance": tol * scale}).claims[0]
    return None if checked.ok else Mismatch(checker, checked, tol, scale)


def numeric_problem(model: Any, policy: Any, gamma: Any) -> Problem:
    problem = Problem.of(model, policy, gamma)
    _refuse_symbols(problem.gamma)
    return problem


def read_tol(tol: Any) -> Exact:
    with located("tol"):
        value = exact(tol)
    if not isinstance(value, fmpq) or not 0 <= value < 1:
        raise InputError(f"tol is relative, so it must lie in [0, 1), not at {quoted(tol)}")
    return value


def distance(x: Exact, y: Exact) -> Exact:
    if x == y:
        return ZERO
    return POSITIVE_INFINITY if Infinite in (type(x), type(y)) else abs(x - y)


def shown(value: Exact) -> str:
    """The fraction, unless it is long, and its decimal."""
    if isinstance(value, Infinite) or value.height_bits() > LONGEST_FRACTION:
        return decimal(value, 15)
    return " = ".join(dict.fromkeys([text(value), decimal(value, 15)]))


def brief(value: Exact) -> str:
    return decimal(value, 3)


def _error(cell: Cell) -> Exact:
    return distance(cell.typed.value, cell.true)


def _refuse_symbols(value: Exact) -> None:
    if names := names_in(value):
        how = "pass gamma=" if "gamma" in names else "see with_parameters"
        raise InputError(f"numbers cannot be compared while {listing(names)} is a symbol; {how}")
