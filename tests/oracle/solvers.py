"""Float solvers, right and wrong, as functions of P[a, s, s′], R[s, a] and γ."""

import warnings

import numpy as np


def policy_iteration(P, R, gamma):
    states, policy = np.arange(len(R)), R.argmax(axis=1)
    while True:
        v = np.linalg.solve(np.eye(len(R)) - gamma * P[policy, states], R[states, policy])
        q = R + gamma * (P @ v).T
        better = q.max(axis=1) > q[states, policy] + 1e-14 * np.abs(v).max()
        if not better.any():
            return v
        policy = np.where(better, q.argmax(axis=1), policy)


def value_iteration(P, R, gamma, small=1e-12):
    v = np.zeros(len(R))
    while True:
        v, before = (R + gamma * (P @ v).T).max(axis=1), v
        if np.abs(v - before).max() < small:
            return v


def quantecon(method):
    from quantecon.markov import DiscreteDP

    return lambda P, R, gamma: DiscreteDP(R, P.transpose(1, 0, 2), gamma).solve(method).v


def mdptoolbox(P, R, gamma):
    from mdptoolbox.mdp import ValueIteration

    with warnings.catch_warnings(action="ignore"):
        solver = ValueIteration(P, R, gamma)
    solver.run()
    return solver.V
