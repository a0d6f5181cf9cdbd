"""Exact answers about finite Markov decision processes.

>>> import exact_bellman as eb
>>> eb.solve(eb.example("two-state")).v["s1"]
22/13
"""

from typing import TYPE_CHECKING, Any

from .certificates import CertificateError, certify
from .certificates.checking import verify
from .claims import Report, check
from .errors import (
    BellmanError,
    InputError,
    LimitError,
    NoAnswerError,
    UndefinedError,
    UnknownNameError,
)
from .examples import example
from .formats import (
    from_arrays,
    from_gymnasium,
    from_quantecon,
    from_storm,
    load,
    load_claims,
    load_worksheet,
    mark,
    save,
    to_arrays,
    to_worksheet,
)
from .model import END, MDP
from .numbers import GAMMA, to_sympy
from .solvers import Solution, iterates, solve

if TYPE_CHECKING:
    gamma: Any

__all__ = [
    "END",
    "MDP",
    "BellmanError",
    "CertificateError",
    "InputError",
    "LimitError",
    "NoAnswerError",
    "Report",
    "Solution",
    "UndefinedError",
    "UnknownNameError",
    "certify",
    "check",
    "example",
    "from_arrays",
    "from_gymnasium",
    "from_quantecon",
    "from_storm",
    "gamma",
    "iterates",
    "load",
    "load_claims",
    "load_worksheet",
    "mark",
    "save",
    "solve",
    "to_arrays",
    "to_worksheet",
    "verify",
]


def __getattr__(name: str) -> Any:
    """What is slow to import waits until it is asked for."""
    if name == "gamma":
        return to_sympy(GAMMA)
    if name in ("render", "testing"):
        from importlib import import_module

        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
