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
from .solvers import PolicyRegions, Solution, iterates, policy_regions, solve
from .theory import (
    advantages,
    average_reward,
    backup,
    backup_q,
    contraction,
    convergence,
    error_bounds,
    explain,
    greedy,
    neumann,
    policy_iteration,
    projection,
    q_values,
    replay,
    sampled_backups,
)

if TYPE_CHECKING:
    from .render import to_html, to_json, to_latex, to_markdown, to_text

    gamma: Any

__all__ = [
    "END",
    "MDP",
    "BellmanError",
    "CertificateError",
    "InputError",
    "LimitError",
    "NoAnswerError",
    "PolicyRegions",
    "Report",
    "Solution",
    "UndefinedError",
    "UnknownNameError",
    "advantages",
    "average_reward",
    "backup",
    "backup_q",
    "certify",
    "check",
    "contraction",
    "convergence",
    "error_bounds",
    "example",
    "explain",
    "from_arrays",
    "from_gymnasium",
    "from_quantecon",
    "from_storm",
    "gamma",
    "greedy",
    "iterates",
    "load",
    "load_claims",
    "load_worksheet",
    "mark",
    "neumann",
    "policy_iteration",
    "policy_regions",
    "projection",
    "q_values",
    "replay",
    "sampled_backups",
    "save",
    "solve",
    "to_arrays",
    "to_html",
    "to_json",
    "to_latex",
    "to_markdown",
    "to_text",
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
    if name == "plots":
        from importlib import import_module

        return import_module(".render.plots", __name__)
    if name in ("to_html", "to_json", "to_latex", "to_markdown", "to_text"):
        return getattr(__getattr__("render"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
