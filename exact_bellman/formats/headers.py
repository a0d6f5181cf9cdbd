"""What the heading of a column says."""

import re
import unicodedata

_STATE = re.compile(r"|s|states?|cell|name|label|index|unnamed: 0|k|n|sweep|iteration")
_VALUE = re.compile(
    r"(state[ _-]?)?values?|answer|limit|fixed[ _]point|v[_^ ]?(\*|star|pi|π|inf|∞)?(\(s\))?"
)
_Q = re.compile(r"q[_^ ]?(\*|star|pi|π)?(\(s, ?a\))?([ _-]?values?)?")
_ACTION = re.compile(r"a|(best[ _]|optimal[ _])?(actions?|policy)|(pi|π)\*?(\(s\))?")
_SWEEP = re.compile(
    r"(?:[vq]|values?|k|n|t|sweep|iter|iteration|round|step)"
    r"[ _=#:^({-]*([0-9]{1,9})[)}]?(?:\(s\))?:?"
)


def _folded(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).casefold()


def is_corner(heading: str) -> bool:
    """Could it stand above the states, and beside the other headings?"""
    return bool(_STATE.fullmatch(_folded(heading)))


def quantity_of(heading: str) -> str | None:
    """v, q or actions."""
    patterns = {"v": _VALUE, "q": _Q, "actions": _ACTION}
    return next((name for name, p in patterns.items() if p.fullmatch(_folded(heading))), None)


def sweep_of(heading: str, *, bare: bool = True) -> str | None:
    """The k of "sweep k", "v_k", "k=…" and the like or, if `bare`, of the number alone."""
    match = _SWEEP.fullmatch(_folded(heading)) or (bare and re.fullmatch("([0-9]{1,9})", heading))
    return str(int(match[1])) if match else None
