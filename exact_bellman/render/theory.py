"""Views of series, the long run, policy iteration, projections, sampled backups and replays."""

from typing import Any

from ..errors import listing
from ..numbers import Algebraic, Infinite, Vector, names_in, text
from ..theory import (
    AverageReward,
    ErrorSplit,
    Neumann,
    PolicyStep,
    Projection,
    Replay,
    SampledBackups,
    Update,
)
from ..theory.results import Published
from .bounds import Gaps, about, both, by_state, common_data, vector_data, where
from .document import Block, Inline, Lines, Math, Options, data, view
from .pieces import approximate, counted, discount, number, real_data, tabulated, title


@view.register
def _neumann(series: Neumann, options: Options) -> list[Block]:
    gaps, working = Gaps(), series.working
    columns = {"partial sum": working.partial_sum, "tail": gaps.read(working, "tail")}
    error, bound = gaps.read(working, "error"), gaps.read(working, "bound")
    rows = [["largest tail", *both(error, options)]] if error is not None else []
    rows += [["its bound", *both(bound, options, "up")]] if bound is not None else []
    return [
        *about(series, f"Neumann series to {counted(working.count, 'term')}"),
        *by_state(series, columns, options, exactly=True),
        *tabulated([], rows, list, "lrr", options),
        *gaps.blocks(),
    ]


@data.register(Neumann)
@data.register(Projection)
@data.register(ErrorSplit)
@data.register(SampledBackups)
def _published_data(result: Any, options: Options) -> dict[str, Any]:
    gaps, found = Gaps(), {}
    for name, attribute in vars(type(result)).items():
        if isinstance(attribute, Published) and (x := gaps.read(result.working, name)) is not None:
            found[name] = vector_data(result, x) if isinstance(x, Vector) else real_data(x)
    return common_data(result) | found | {"left_out": list(gaps.reasons)}


@view.register
def _average_reward(found: AverageReward, options: Options) -> list[Block]:
    model, (chain, gain, bias) = found.model, found.working
    choosing = not found.problem.is_linear
    class_of = {i: k for k, members in enumerate(found.members) for i in members}

    def row(i: int) -> list[Inline]:
        action = str(chain[i].action) if choosing and chain[i].outcomes else ""
        place: list[Inline] = ["transient", "", ""]
        if i in class_of:
            k = class_of[i]
            place = [str(k + 1), str(found.periods[k]), number(found.shares[i])]
        numbers = [*both(gain[i], options), *both(bias[i], options)]
        return [model.labels.names[i], *numbers, action, *place]

    whose = "the chain" if model.is_chain else "the best policy" if choosing else "the given policy"
    header = ["state", "gain", "", "bias", "", "action", "class", "period", "stationary"]
    return [
        *title(model),
        Lines([f"Average reward of {whose}", *where(found)]),
        *tabulated(header, range(len(chain)), row, "lrrrrlrrr", options),
    ]


@data.register
def _average_reward_data(found: AverageReward, options: Options) -> dict[str, Any]:
    names = found.model.labels.names
    return common_data(found) | {
        "gain": vector_data(found, found.working.gain),
        "bias": vector_data(found, found.working.bias),
        "recurrent_classes": [[names[i] for i in members] for members in found.members],
    }


@view.register
def _policy_step(step: PolicyStep, options: Options) -> list[Block]:
    model, (v, chain, tied), changes = step.model, step.found, step.changes
    mixtures = step.problem.weights or ()

    def row(i: int) -> list[Inline]:
        action = "mixed" if len(mixtures[i]) > 1 else str(chain[i].action)
        actions = [action, ", ".join(str(choice.action) for choice in tied[i])]
        cells = actions if chain[i].outcomes else ["", ""]
        return [model.labels.names[i], cells[0], *both(v[i], options), cells[1]]

    verdict = f"it changes next in {listing(changes)}" if changes else "it is greedy for its value"
    header: list[Inline] = ["state", "action", Math("v"), "decimal", "greedy"]
    return [
        Lines([[f"Policy {step.number}, ", discount(step.problem.gamma), f": {verdict}"]]),
        *tabulated(header, range(len(v)), row, "llrrl", options),
    ]


@view.register
def _projection(found: Projection, options: Options) -> list[Block]:
    gaps, working, gamma = Gaps(), found.working, found.problem.gamma
    lines: list[Inline] = []
    if (converges := gaps.read(working, "converges")) is not None:
        lines.append(
            f"Projected backups {'' if converges else 'do not '}converge from every start."
        )
    if (radius := gaps.read(working, "radius")) is not None:
        edge = working.diverges_above
        if not names_in(gamma) or not isinstance(radius, Algebraic):
            lines.append(["Their factor in the long run is ", _real(radius * gamma, options)])
        if isinstance(edge, Infinite) or (not names_in(edge) and edge > 1):
            lines.append(["They converge for every ", Math("γ ≤ 1")])
        else:
            lines.append(["They converge just for ", Math("γ < "), _real(edge, options)])
    theta = list(enumerate(gaps.read(working, "fixed_point") or (), start=1))
    columns = {
        "true": gaps.read(working.limit, "v"),
        "best fit": gaps.read(working, "best_fit"),
        "TD fixed point": gaps.read(working, "v"),
    }
    rows = [[str(k), *both(x, options)] for k, x in theta]
    return [
        *about(found, f"Projection on {counted(len(working.M), 'feature')}"),
        *([Lines(lines)] if lines else []),
        *tabulated(["feature", "TD coefficient", "decimal"], rows, list, "lrr", options),
        *by_state(found, columns, options, exactly=True),
        *gaps.blocks(),
    ]


def _real(value: Any, options: Options) -> Inline:
    roughly = approximate(value, options)
    return [number(value), f" ({roughly})" if roughly not in ("", text(value)) else ""]


@view.register
def _error_split(split: ErrorSplit, options: Options) -> list[Block]:
    return _columns(
        split, "Error of the estimate", ("iteration", "approximation", "total"), options
    )


@view.register
def _sampled_backups(found: SampledBackups, options: Options) -> list[Block]:
    names = ("td_target_mean", "td_error_mean", "td_target_variance")
    return _columns(found, "Sampled backups", (*names, "return_mean", "return_variance"), options)


def _columns(result: Any, what: str, names: tuple[str, ...], options: Options) -> list[Block]:
    gaps = Gaps()
    columns: dict[str, Vector | None] = {
        name.replace("_", " ").replace("td ", "TD "): gaps.read(result.working, name)
        for name in names
    }
    return [*about(result, what), *by_state(result, columns, options, exactly=True), *gaps.blocks()]


@view.register
def _replay(found: Replay, options: Options) -> list[Block]:
    what = [f"Replay by {found.method}, ", discount(found.problem.gamma)]
    result = view(found.q if found.learns_q else found.v, options)
    return [Lines([what]), *_updates(found.updates, options), Lines(["At the end:"]), *result]


@view.register
def _update(update: Update, options: Options) -> list[Block]:
    return _updates((update,), options)


def _updates(updates: tuple[Update, ...], options: Options) -> list[Block]:
    def row(update: Update) -> list[Inline]:
        action = "" if update.action is None else str(update.action)
        numbers = [approximate(x, options) or number(x) for x in update.numbers]
        return [str(update.episode), str(update.state), action, *numbers]

    header = ["episode", "state", "action", "before", "target", "after"]
    return tabulated(header, updates, row, "rllrrr", options)
