"""What the heading of a column says."""

import re
import unicodedata

_STATES = re.compile(r"s|states?|cell")
_SWEEPS = re.compile(r"k|n|sweeps?|iter|iterations?")
_INDEX = re.compile(r"|#|no\.?|id|row|name|label|index|unnamed: 0")
_V = r"v[_^ ]?(?:\*|star|pi|π|inf|∞)?"
_VALUE = re.compile(rf"(state[ _-]?)?values?|answer|limit|fixed[ _]point|{_V}(\(s\))?")
_Q = re.compile(r"q[_^ ]?(\*|star|pi|π)?(\(s, ?a\))?([ _-]?values?)?")
_ACTION = re.compile(r"a|(\w+[ _])?(actions?|policy|moves?)|(pi|π)\*?(\(s\))?")
_SWEEP = re.compile(
    r"(?:[vq]|values?|k|n|t|sweep|iter|iteration|round|step)"
    r"[ _=#:^({-]*([0-9]{1,9})[)}]?(?:\(s\))?:?"
)
_SWEEP_IN_WORDS = re.compile(
    r"(?:\bsweep|(?:^|after )iteration|\bk ?=)[ _#]*([0-9]{1,9})\b"
    r"|\bafter ([0-9]{1,9}) (?:sweep|iteration|step|backup)"
)


def _folded(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).casefold()


def heads_states(heading: str) -> bool:
    return bool(_STATES.fullmatch(_folded(heading)))


def heads_sweeps(heading: str) -> bool:
    """Could it stand above the numbers of sweeps?"""
    return bool(_SWEEPS.fullmatch(_folded(heading)))


def heads_index(heading: str) -> bool:
    return bool(_INDEX.fullmatch(_folded(heading)))


def is_corner(heading: str) -> bool:
    """Could it stand above the states, and beside the other headings?"""
    return heads_states(heading) or heads_sweeps(heading) or heads_index(heading)


def state_in(heading: str) -> str:
    """The s of "v(s)", "v[s]", "v_s" or "s:"."""
    match = re.fullmatch(rf"(?i:{_V}) ?[(\[](.+)[)\]]:?|[vV]_(\D.*)|(.+):", heading)
    return match[match.lastindex or 0] if match else heading


def quantity_of(heading: str) -> str | None:
    """v, q or actions."""
    patterns = {"v": _VALUE, "q": _Q, "actions": _ACTION}
    return next((name for name, p in patterns.items() if p.fullmatch(_folded(heading))), None)


def sweep_of(heading: str) -> str | None:
    """The k of "sweep k", "v_k", "k=…" and the like, or of the number alone."""
    match = _SWEEP.fullmatch(_folded(heading)) or re.fullmatch("([0-9]{1,9})", heading)
    return str(int(match[1])) if match else sweep_in_words(heading)


def sweep_in_words(title: str) -> str | None:
    """The one sweep that a longer text names, as in "my values after 3 sweeps"."""
    named = {int("".join(match)) for match in _SWEEP_IN_WORDS.findall(_folded(title))}
    return str(named.pop()) if len(named) == 1 else None
