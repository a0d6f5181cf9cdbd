"""`check`: every cell of every claim gets its verdict."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import InputError, LimitError, line_of, located, unknown
from ..model import MDP, Displayed
from ..model.keys import known_keys
from ..model.labels import as_list
from .answers import Answers
from .cells import Cell
from .claim import COMMON_KEYS, Claim
from .diagnosis import Attempt, Diagnosis, diagnose
from .quantities import QUANTITIES
from .regions import is_ranged, with_symbol

MAX_CLAIMS = 10_000
CLAIM_KEYS = tuple(dict.fromkeys([*COMMON_KEYS, *(k for q in QUANTITIES.values() for k in q.keys)]))


@dataclass(frozen=True, repr=False)
class CheckedClaim(Displayed):
    claim: Claim
    cells: tuple[Cell, ...]
    attempt: Attempt = field(compare=False)

    @property
    def ok(self) -> bool:
        return all(cell.verdict != "wrong" for cell in self.cells)

    @cached_property
    def left_out(self) -> list[Hashable]:
        """The states that a claim of v, q or actions has no cell for, terminal ones aside."""
        model, quantity = self.claim.model, self.claim.quantity
        if quantity not in ("v", "q", "actions"):
            return []
        least = 2 if quantity == "actions" else 1
        given = {cell.state for cell in self.cells}
        return [
            state
            for state, row in zip(model.states, model.table, strict=True)
            if state not in given and row[0].outcomes and len(row) >= least
        ]

    @cached_property
    def diagnosis(self) -> Diagnosis:
        """Where a wrong claim went wrong, and why. It is worked out when first asked for."""
        return diagnose(self.attempt)

    @property
    def causes(self) -> list[str]:
        """The ids of the mistakes that reproduce a wrong claim."""
        return [finding.id for finding in self.diagnosis.findings]


@dataclass(frozen=True, repr=False)
class Report(Displayed):
    model: MDP
    claims: tuple[CheckedClaim, ...]

    @property
    def ok(self) -> bool:
        return all(claim.ok for claim in self.claims)

    def __bool__(self) -> bool:
        """So that `assert check(...)` can fail."""
        return self.ok


class Checker:
    """Checks any number of lists of claims against one model, which it solves once."""

    def __init__(self, model: MDP) -> None:
        self.model, self.answers = model, Answers()

    def check(self, claims: Any) -> Report:
        listed = [claims] if isinstance(claims, Mapping) else as_list(claims or [], "claims")
        if not listed:
            raise InputError("there are no claims to check")
        if len(listed) > MAX_CLAIMS:
            raise LimitError(f"there may be at most {MAX_CLAIMS:,} claims")
        sheet: list[Attempt] = []
        for number, written in enumerate(listed, start=1):
            with located(f"claim {number}", line=line_of(written)):
                claim = self._read(written)
                cells = QUANTITIES[claim.quantity].cells(claim, self.answers)
                if not cells:
                    raise InputError("it has no cells; fill in its values")
            sheet.append(Attempt(claim, cells, self.answers, sheet))
        return Report(self.model, tuple(CheckedClaim(a.claim, tuple(a.cells), a) for a in sheet))

    def _read(self, raw: Any) -> Claim:
        written = known_keys(raw, CLAIM_KEYS, "a claim")
        quantity = str(written.get("quantity", "v")).strip().lower().replace("-", "_")
        if quantity not in QUANTITIES:
            raise unknown("quantity", quantity, QUANTITIES)
        if "values" not in written:
            raise InputError("it has no cells; give it values")
        for key in written.keys() - {*COMMON_KEYS, *QUANTITIES[quantity].keys}:
            raise InputError(f"{key} means nothing for {quantity}", line=line_of(written, key))
        claim = Claim.read(self.model, quantity, written)
        needs_sweep = claim.in_place or claim.start is not None
        if needs_sweep and claim.sweep is None and quantity in ("v", "q", "actions"):
            raise InputError("in_place and start describe sweeps; say which sweep this is")
        return with_symbol(claim) if is_ranged(claim) else claim


def check(model: MDP, claims: Any) -> Report:
    """Judge a list of claims, each a mapping as in a worksheet.

    >>> chain = MDP.from_chain([["4/5", "1/5"], ["1/10", "9/10"]], [1, 0], gamma="1/2")
    >>> [cell.verdict for cell in check(chain, [{"values": ["22/13", "0.154"]}]).claims[0].cells]
    ['exact', 'rounded']
    """
    return Checker(model).check(claims)
