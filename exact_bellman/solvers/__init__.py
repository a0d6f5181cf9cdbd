"""Operators and sweeps, evaluation, optimality, average reward and policy regions."""

from .problem import Problem
from .regions import PolicyRegions, policy_regions
from .solution import Solution, Values, iterates, solve

__all__ = ["PolicyRegions", "Problem", "Solution", "Values", "iterates", "policy_regions", "solve"]
