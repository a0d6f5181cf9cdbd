"""Immutable, validated MDPs and policies."""

from .display import Displayed
from .labels import ByState, ByStateAction, Labels
from .mdp import MDP
from .policies import Weights, induced
from .table import END, Choice, Outcome, Table

__all__ = [
    "END",
    "MDP",
    "ByState",
    "ByStateAction",
    "Choice",
    "Displayed",
    "Labels",
    "Outcome",
    "Table",
    "Weights",
    "induced",
]
