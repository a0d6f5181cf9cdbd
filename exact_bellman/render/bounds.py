"""Views of contraction constants and error bounds. A printed bound is rounded outward."""

from collections.abc import Callable
from typing import Any, TypeVar

from flint import fmpq

from ..errors import LimitError, NoAnswerError
from ..numbers import Exact, Vector, decimal
from ..numbers.printing import Rounding
from ..solvers.result import Result
from ..theory import Contraction, Convergence, ErrorBounds, Needed
from ..theory.bounds import Estimate
from ..theory.episodes import why_endless
from .document import Block, Inline, Lines, Math, Options, Script, Styled, data, view
from .pieces import counted, equation, number, plain, tabulated, title
from .solutions import conditions_data, holding

T = TypeVar("T")

NORMS = {"sup": "the sup norm", "weighted": "the weighted sup norm", "span": "the span seminorm"}
ROUNDINGS: dict[str, Rounding] = {
    "residual": "up", "bound": "up", "width": "up", "a_priori": "up", "error": "nearest",
    "loss_bound": "up", "loss": "nearest",
}  # fmt: skip
_BY_SWEEP = ("residual", "bound", "width", "a_priori", "error")
_COUNTS = {
    "guaranteed": "by the residual bound",
    "a_priori": "by the a priori bound",
    "actual": "in truth",
}


class Gaps:
    """What has no answer is left out, and the reasons follow what has one."""

    def __init__(self) -> None:
        self.reasons: dict[str, None] = {}

    def get(self, answer: Callable[[], T]) -> T | None:
        try:
            return answer()
        except (NoAnswerError, LimitError) as error:
            self.reasons[error.message] = None
            return None

    def read(self, working: Any, name: str) -> Any:
        return self.get(lambda: getattr(working, name))

    def blocks(self) -> list[Block]:
        notes = [Styled(f"Left out: {reason}.", "faint") for reason in self.reasons]
        return [Lines(notes)] if notes else []


def about(result: Result, what: str) -> list[Block]:
    """The title, and a line that says which equation `what` belongs to."""
    lines: list[Inline] = [[f"{what}, by the ", equation(result.model, result.problem)]]
    return [*title(result.model), Lines(lines + where(result))]


def where(result: Result) -> list[Inline]:
    found = result.exact_conditions
    return [["It holds where ", holding(found)]] if found else []


def shown(value: Exact, options: Options, rounding: Rounding = "nearest") -> Inline:
    """A decimal, or else a formula. Nothing for None."""
    if value is None:
        return ""
    return decimal(value, options.digits, rounding) if isinstance(value, fmpq) else number(value)


def both(value: Exact, options: Options, rounding: Rounding = "nearest") -> list[Inline]:
    """Two cells: the exact value, and its decimal where that says more."""
    is_fraction = isinstance(value, fmpq) and value.q != 1
    return [number(value), shown(value, options, rounding) if is_fraction else ""]


@view.register
def _contraction(found: Contraction, options: Options) -> list[Block]:
    gaps = Gaps()
    blocks = [*about(found, "Contraction"), *_constant(found, gaps, options, with_witness=True)]
    return blocks + gaps.blocks()


@view.register
def _error_bounds(bounds: ErrorBounds, options: Options) -> list[Block]:
    gaps = Gaps()
    return [*about(bounds, "Error bounds"), *_estimate(bounds, gaps, options), *gaps.blocks()]


@view.register
def _needed(needed: Needed, options: Options) -> list[Block]:
    gaps = Gaps()
    return _counts(needed, gaps) + gaps.blocks()


@view.register
def _convergence(run: Convergence, options: Options) -> list[Block]:
    gaps, last = Gaps(), run.sweeps[-1]

    def row(bounds: ErrorBounds) -> list[Inline]:
        values = {name: gaps.read(bounds.working, name) for name in _BY_SWEEP}
        return [str(bounds.sweep), *(shown(x, options, ROUNDINGS[k]) for k, x in values.items())]

    blocks = about(run, "Error bounds") + _constant(run.contraction, gaps, options)
    if last.sweep:
        header = ["sweep", "residual", "residual bound", "MacQueen width", "a priori bound"]
        blocks += tabulated([*header, "true error"], run.sweeps, row, "rrrrrr", options)
        blocks.append(Lines([f"After sweep {last.sweep}:"]))
    blocks += _estimate(last, gaps, options)
    return blocks + (_counts(run.needed, gaps) if run.needed else []) + gaps.blocks()


def _constant(
    found: Contraction, gaps: Gaps, options: Options, *, with_witness: bool = False
) -> list[Block]:
    problem, pair = found.problem, gaps.read(found, "exact_witness")
    lines: list[Inline] = [
        [
            f"Lipschitz constant of {counted(found.steps, 'backup')} in {NORMS[found.norm]}: ",
            _with_decimal(found.exact_constant, options),
            ", attained." if pair else ", a bound: no pair was found that attains it.",
        ]
    ]
    weights = found.scale if found.norm == "weighted" else None
    if gaps.read(found, "contracts") is False and pair:
        is_one = found.exact_constant == 1
        lines.append("So it is merely non-expansive." if is_one else "So it expands in this norm.")
        if problem.gamma == 1 and (reason := why_endless(problem)):
            lines.append(f"It contracts in no weighted sup norm: {reason}.")
        elif problem.gamma == 1 and (weighted := gaps.read(found, "weighted")):
            constant = _with_decimal(weighted.exact_constant, options)
            lines.append(["Every episode ends. With their expected lengths as weights: ", constant])
            weights = weighted.scale if weights is None else weights
    columns = {"weight": weights}
    if with_witness and pair:
        columns |= {"witness u": pair[0], "witness v": pair[1]}
    return [Lines(lines), *by_state(found, columns, options, exactly=True)]


def _with_decimal(bound: Exact, options: Options) -> Inline:
    exactly, roughly = both(bound, options, "up")
    return [exactly, " (", roughly, ")"] if roughly else exactly


def by_state(
    result: Result, columns: dict[str, Vector | None], options: Options, *, exactly: bool = False
) -> list[Block]:
    """A column for each vector that there is: as decimals, or `exactly` if that stays short."""
    vectors = {name: x for name, x in columns.items() if x is not None}
    outward: dict[str, Rounding] = {"lower": "down", "upper": "up"}

    def cell(name: str, value: Exact) -> Inline:
        is_short = not isinstance(value, fmpq) or options.full or value.height_bits() < 64
        if exactly and is_short:
            return number(value)
        return shown(value, options, outward.get(name, "nearest"))

    def row(i: int) -> list[Inline]:
        return [result.model.labels.names[i], *(cell(name, x[i]) for name, x in vectors.items())]

    states = range(len(result.model.states) if vectors else 0)
    return tabulated(["state", *vectors], states, row, "l" + "r" * len(vectors), options)


def _estimate(bounds: ErrorBounds, gaps: Gaps, options: Options) -> list[Block]:
    working, undiscounted = bounds.working, bounds.problem.gamma == 1
    residual = Math("‖T", "v − v‖")
    bound: Inline = Math(residual, "/(1 − γ)")
    if undiscounted:
        bound = [residual, " × the longest expected episode"]
    labels: dict[str, Inline] = {
        "residual": ["residual ", residual],
        "bound": ["bound ", bound],
        "error": "true error",
        "loss_bound": "bound on the loss of a greedy policy",
        "loss": "true loss of the worst greedy policy",
    }
    values = {name: gaps.read(working, name) for name in labels if _applies(bounds, name)}
    rows = [
        [labels[k], *both(x, options, ROUNDINGS[k])] for k, x in values.items() if x is not None
    ]
    return [
        *tabulated([], rows, list, "lrr", options),
        *by_state(bounds, _vectors(working, gaps), options),
    ]


def _applies(bounds: ErrorBounds, name: str) -> bool:
    return not name.startswith("loss") or not bounds.problem.is_linear


def _vectors(working: Estimate, gaps: Gaps) -> dict[str, Vector | None]:
    return {
        "estimate": working.v,
        "lower": gaps.read(working, "lower"),
        "true": gaps.read(working.limit, "v"),
        "upper": gaps.read(working, "upper"),
    }


def _counts(needed: Needed, gaps: Gaps) -> list[Block]:
    counts = {words: gaps.read(needed, kind) for kind, words in _COUNTS.items()}
    said = ", ".join(f"{k:,} {words}" for words, k in counts.items() if k is not None)
    goal: list[Inline] = [
        "Sweeps from ",
        Math("v", Script("0")),
        " to an error of ",
        number(needed.exact_epsilon),
    ]
    return [Lines([[*goal, f": {said}."]])] if said else []


def common_data(result: Result) -> dict[str, Any]:
    return {
        "equation": result.equation,
        "gamma": plain(result.problem.gamma),
        "conditions": conditions_data(result.exact_conditions),
    }


def vector_data(result: Result, x: Vector | None) -> dict[str, str] | None:
    return None if x is None else dict(zip(result.model.labels.names, map(plain, x), strict=True))


@data.register
def _contraction_data(found: Contraction, options: Options) -> dict[str, Any]:
    gaps = Gaps()
    pair, contracts = gaps.read(found, "exact_witness"), gaps.read(found, "contracts")
    weighted = gaps.read(found, "weighted") if contracts is False else None
    return common_data(found) | {
        "norm": found.norm,
        "steps": found.steps,
        "constant": plain(found.exact_constant),
        "contracts": contracts,
        "weights": vector_data(found, found.scale if found.norm == "weighted" else None),
        "witness": pair and {"u": vector_data(found, pair[0]), "v": vector_data(found, pair[1])},
        "weighted": weighted and data(weighted, options),
    }


@data.register
def _error_bounds_data(bounds: ErrorBounds, options: Options) -> dict[str, Any]:
    gaps = Gaps()
    estimate = _estimate_data(bounds, gaps, options)
    return common_data(bounds) | estimate | {"left_out": list(gaps.reasons)}


@data.register
def _convergence_data(run: Convergence, options: Options) -> dict[str, Any]:
    gaps, needed = Gaps(), run.needed
    return common_data(run) | {
        "contraction": data(run.contraction, options),
        "sweeps": [_numbers_data(bounds, _BY_SWEEP, gaps, options) for bounds in run.sweeps],
        "last": _estimate_data(run.sweeps[-1], gaps, options),
        "needed": needed
        and {"epsilon": plain(needed.exact_epsilon), **{k: gaps.read(needed, k) for k in _COUNTS}},
        "left_out": list(gaps.reasons),
    }


def _estimate_data(bounds: ErrorBounds, gaps: Gaps, options: Options) -> dict[str, Any]:
    names = tuple(name for name in ROUNDINGS if _applies(bounds, name))
    vectors = {name: vector_data(bounds, x) for name, x in _vectors(bounds.working, gaps).items()}
    return _numbers_data(bounds, names, gaps, options) | vectors


def _numbers_data(
    bounds: ErrorBounds, names: tuple[str, ...], gaps: Gaps, options: Options
) -> dict[str, Any]:
    values = {name: gaps.read(bounds.working, name) for name in names}
    rational = {name: x for name, x in values.items() if isinstance(x, fmpq)}
    return {
        "sweep": bounds.sweep,
        **{name: None if x is None else plain(x) for name, x in values.items()},
        "decimal": {k: decimal(x, options.digits, ROUNDINGS[k]) for k, x in rational.items()},
    }
