"""Operators and sweeps, evaluation, optimality, average reward and policy regions."""

from .problem import Problem
from .solution import Solution, Values, iterates, solve

__all__ = ["Problem", "Solution", "Values", "iterates", "solve"]
