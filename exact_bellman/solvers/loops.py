"""Where a policy can stay for ever, and where it can get to: questions of the graph alone.

The functions take and return tables. A state with no choice left is out of play.
"""

from collections.abc import Iterable

from ..linear import components
from ..model import Choice, Table


def table_graph(table: Table) -> list[list[int]]:
    return [[j for choice in choices for j, _ in choice.successors] for choices in table]


def closed_part(table: Table) -> Table:
    """The choices that can keep clear of states that are out of play, for good."""
    kept = [list(choices) for choices in table]
    out = [i for i, choices in enumerate(table) if not choices]
    sources = sources_of(table) if out else []
    for j in out:
        for i, choice in sources[j]:
            if choice in kept[i]:
                kept[i].remove(choice)
                if not kept[i]:
                    out.append(i)
    return kept


def can_go_on_for_ever(table: Table) -> bool:
    """Is there a policy under which some episode may never end?"""
    return any(closed_part(_going_on(table)))


def end_components(table: Table) -> tuple[Table, list[list[int]]]:
    """The largest sets that a policy can tour for ever, and the choices that stay in them."""
    kept = _going_on(table)
    while True:
        kept = closed_part(kept)
        blocks = components(table_graph(kept))
        block_of = {i: b for b, block in enumerate(blocks) for i in block}
        staying = [
            [c for c in choices if all(block_of[j] == block_of[i] for j, _ in c.successors)]
            for i, choices in enumerate(kept)
        ]
        if staying == kept:
            return kept, [sorted(block) for block in blocks if kept[block[0]]]
        kept = staying


def toward(table: Table, goals: dict[int, Choice]) -> dict[int, Choice]:
    """`goals`, and for each other state that can reach one, a choice that may get it nearer."""
    chosen, order, sources = dict(goals), list(goals), sources_of(table)
    for j in order:
        for i, choice in sources[j]:
            if i not in chosen:
                chosen[i] = choice
                order.append(i)
    return chosen


def surely_reaching(table: Table, havens: dict[int, Choice]) -> tuple[Table, dict[int, Choice]]:
    """The choices that keep a haven or the episode's end certain, and a policy that gets there."""
    while True:
        ending = {i: c for i, choices in enumerate(table) for c in choices if c.ends}
        policy = toward(table, ending | havens)
        if len(policy) == sum(map(bool, table)):
            return table, policy
        table = closed_part([choices if i in policy else [] for i, choices in enumerate(table)])


def restricted(table: Table, members: Iterable[int]) -> Table:
    """A closed set of states as a table of its own, numbered in the order given."""
    place = {i: k for k, i in enumerate(members)}
    return [
        [c._replace(successors=tuple((place[j], p) for j, p in c.successors)) for c in table[i]]
        for i in place
    ]


def _going_on(table: Table) -> Table:
    return [[choice for choice in choices if not choice.ends] for choices in table]


def sources_of(table: Table) -> list[list[tuple[int, Choice]]]:
    """For each state, the states and choices that can lead to it."""
    sources: list[list[tuple[int, Choice]]] = [[] for _ in table]
    for i, choices in enumerate(table):
        for choice in choices:
            for j, _ in choice.successors:
                sources[j].append((i, choice))
    return sources
