"""Claims from a CSV or TSV table, as a spreadsheet or `numpy.savetxt` saves it.

The model says what a state and a value look like, so every separator and layout is tried against
it. If two readings fit equally well and differ, the table is refused.
"""

from collections.abc import Mapping
from typing import Any

from ..errors import BellmanError, InputError
from ..model import MDP
from .cells import SEPARATORS, split
from .layouts import READERS, Reading
from .subject import Subject


def read_table(text: str, model: MDP, options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The claims that a table makes. `options` say what its headings do not."""
    subject = Subject(model, options)
    readings: list[tuple[Reading, str]] = []
    failures: list[tuple[float, BellmanError]] = []
    for separator, name in SEPARATORS.items():
        if separator not in text:
            continue
        try:
            rows = split(text, separator)
        except InputError as error:
            failures.append((float("inf") if separator.strip(" ") else 0, error))
            continue
        if not rows:
            raise InputError("the file is empty")
        for reader in READERS:
            try:
                if (reading := reader(subject, rows)) and reading.claims:
                    readings.append((reading, name))
            except BellmanError as error:
                cells = (cell for row in rows[:200] for cell in row)
                known = sum(subject.is_value(c) or subject.state(c) is not None for c in cells)
                failures.append((known, error))
    if not readings:
        nothing = InputError("found no values; write a state and its value on each row")
        raise max(failures, key=lambda failure: failure[0], default=(0, nothing))[1]
    best, name = min(readings, key=lambda pair: pair[0].doubt)
    for other, other_name in readings:
        if other.doubt == best.doubt and other.claims != best.claims:
            ways = (
                "two layouts"
                if name == other_name
                else f"{name} and as {other_name} (decimal commas)"
            )
            raise InputError(
                f"the table is ambiguous: it reads as {ways}; add a header, state,value"
            )
    return best.claims
