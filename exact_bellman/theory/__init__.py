"""The theory of the Bellman equation, worked out exactly on a given model."""

from .average import AverageReward, average_reward
from .contraction import Contraction, contraction
from .convergence import Convergence, ErrorBounds, convergence, error_bounds
from .improvement import PolicyStep, policy_iteration
from .needed import Needed
from .neumann import Neumann, neumann
from .operators import advantages, backup, backup_q, greedy, q_values
from .projection import ErrorSplit, Projection, projection
from .replay import Replay, Update, replay
from .sampling import SampledBackups, sampled_backups
from .worked import Explanation, explain

__all__ = [
    "AverageReward",
    "Contraction",
    "Convergence",
    "ErrorBounds",
    "ErrorSplit",
    "Explanation",
    "Needed",
    "Neumann",
    "PolicyStep",
    "Projection",
    "Replay",
    "SampledBackups",
    "Update",
    "advantages",
    "average_reward",
    "backup",
    "backup_q",
    "contraction",
    "convergence",
    "error_bounds",
    "explain",
    "greedy",
    "neumann",
    "policy_iteration",
    "projection",
    "q_values",
    "replay",
    "sampled_backups",
]
