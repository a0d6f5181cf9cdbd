"""A naive reference that shares no code with the package: Fractions, and trying every policy."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import inf, lcm

import sympy
from hypothesis import strategies as st

import exact_bellman as eb


def fraction(x):
    """A SymPy number as a Fraction or a float infinity."""
    return float(x) if x in (sympy.oo, -sympy.oo) else Fraction(int(x.p), int(x.q))


def fractions(mapping):
    return [fraction(x) for x in mapping.values()]


def solve_linear(matrix, right):
    """One solution of a consistent system, by Gauss-Jordan elimination."""
    rows = [[*map(Fraction, row), Fraction(b)] for row, b in zip(matrix, right, strict=True)]
    pivots = []
    for column in range(len(matrix[0])):
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if rows[i][column]), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        rows[top] = [x / rows[top][column] for x in rows[top]]
        for i, row in enumerate(rows):
            if i != top and row[column]:
                rows[i] = [x - row[column] * y for x, y in zip(row, rows[top], strict=True)]
        pivots.append(column)
    assert not any(row[-1] for row in rows[len(pivots) :])
    solution = dict(zip(pivots, (row[-1] for row in rows), strict=False))
    return [solution.get(column, Fraction(0)) for column in range(len(matrix[0]))]


def times(P, v):
    return [sum(p * x for p, x in zip(row, v, strict=True)) for row in P]


def discounted(P, r, gamma):
    n = len(r)
    return solve_linear([[(i == j) - gamma * P[i][j] for j in range(n)] for i in range(n)], r)


def gain_and_bias(P, r):
    """(I − P) g = 0, g + (I − P) h = r and h + (I − P) w = 0 settle g and h."""
    n = len(r)
    eye = [[int(i == j) for j in range(n)] for i in range(n)]
    gap = [[eye[i][j] - P[i][j] for j in range(n)] for i in range(n)]
    zero = [0] * n
    matrix = [row + zero + zero for row in gap]
    matrix += [one + row + zero for one, row in zip(eye, gap, strict=True)]
    matrix += [zero + one + row for one, row in zip(eye, gap, strict=True)]
    x = solve_linear(matrix, zero + list(r) + zero)
    return x[:n], x[n : 2 * n]


def reachable(P, i):
    found = {i}
    for _ in P:
        found |= {j for k in found for j, p in enumerate(P[k]) if p}
    return found


def undiscounted(P, r):
    """For each state, the lowest and the highest limit point of the n-step sums.

    Where gains of both signs are reachable, that is (−∞, ∞).
    """
    n = len(r)
    g, h = gain_and_bias(P, r)
    period = lcm(*range(1, n + 1))
    columns = [[Fraction(i == j) for i in range(n)] for j in range(n)]
    for _ in range(period):
        columns = [times(P, column) for column in columns]
    settled = [list(row) for row in zip(*columns, strict=True)]
    tails = [gain_and_bias(settled, h)[0]]
    for _ in range(period):
        tails.append(times(P, tails[-1]))
    limits = []
    for i in range(n):
        gains = [g[j] for j in reachable(P, i)]
        sums = [h[i] - tail[i] for tail in tails]
        if any(gains):
            limits.append((-inf if min(gains) < 0 else inf, inf if max(gains) > 0 else -inf))
        else:
            limits.append((min(sums), max(sums)))
    return limits


@dataclass
class Plain:
    """actions[s][a] lists (next, probability, reward). A terminal state has no actions."""

    actions: list
    terminal: dict
    gamma: Fraction
    objective: str = "maximize"

    def model(self):
        rows = [
            (s, a, *outcome)
            for s, actions in enumerate(self.actions)
            for a, outcomes in enumerate(actions)
            for outcome in outcomes
        ]
        states = range(len(self.actions))
        options = {"gamma": self.gamma, "terminal": self.terminal, "objective": self.objective}
        return eb.MDP(rows, states=states, **options)

    @property
    def best(self):
        return max if self.objective == "maximize" else min

    def policies(self):
        return product(*(range(len(actions) or 1) for actions in self.actions))

    def chain(self, policy):
        """P and r of a policy: an action, or {action: probability}, for each state."""
        n = len(self.actions)
        P = [[Fraction(0)] * n for _ in range(n)]
        r = [Fraction(self.terminal.get(s, 0)) for s in range(n)]
        for s, actions in enumerate(self.actions):
            mixture = policy[s] if isinstance(policy[s], dict) else {policy[s]: 1}
            for a, weight in mixture.items() if actions else ():
                for target, p, reward in actions[a]:
                    P[s][target] += weight * p
                    r[s] += weight * p * reward
        return P, r

    def uniform(self):
        return [{a: Fraction(1, len(row)) for a in range(len(row))} for row in self.actions]

    def q(self, s, a, v):
        return sum(p * (reward + self.gamma * v[t]) for t, p, reward in self.actions[s][a])

    def value(self, policy):
        return discounted(*self.chain(policy), self.gamma)

    def optimum(self):
        values = [self.value(policy) for policy in self.policies()]
        return [self.best(column) for column in zip(*values, strict=True)]


def random_plain(random, states, *, gamma, actions=3, successors=3, rewards=range(-3, 4), exits=1):
    """A model with up to `exits` terminal states, from a `random.Random`."""
    ends = random.sample(range(states), min(random.randint(0, exits), states - 1))
    terminal = {s: random.choice([0, *rewards]) for s in ends}

    def outcomes():
        weights = [random.randint(1, 4) for _ in range(random.randint(1, successors))]
        return [
            (random.randrange(states), Fraction(w, sum(weights)), random.choice(rewards))
            for w in weights
        ]

    table = [
        [] if s in terminal else [outcomes() for _ in range(random.randint(1, actions))]
        for s in range(states)
    ]
    return Plain(table, terminal, Fraction(gamma), random.choice(["maximize", "minimize"]))


def plains(gammas=("0", "1/2", "9/10", "999/1000"), most_states=4, **shape):
    """A Hypothesis strategy for `random_plain`."""
    return st.builds(
        lambda random, states, gamma: random_plain(random, states, gamma=gamma, **shape),
        st.randoms(use_true_random=True),
        st.integers(1, most_states),
        st.sampled_from(gammas),
    )
