"""Every two-state chain: leave state 1 with probability a, and state 2 with probability b."""

from sympy import Matrix, cancel, expand, eye, ones, symbols

a, b, r1, r2, gamma = symbols("a b r1 r2 gamma")
P = Matrix([[1 - a, a], [b, 1 - b]])
r = Matrix([r1, r2])
second_factor = (1 - gamma) + gamma * (a + b)
v = ((1 - gamma) * r + gamma * (b * r1 + a * r2) * ones(2, 1)) / ((1 - gamma) * second_factor)


def vanishes(vector):
    return vector.applyfunc(cancel).is_zero_matrix


def test_the_closed_form_solves_the_equation():
    assert vanishes(r + gamma * P * v - v)


def test_it_is_the_only_solution_because_the_determinant_is_positive():
    assert expand((eye(2) - gamma * P).det() - (1 - gamma) * second_factor) == 0
    # As t runs over t ≥ 0, γ = t/(1 + t) runs over 0 ≤ γ < 1.
    t, leave_1, leave_2 = symbols("t a b", nonnegative=True)
    for factor in (1 - gamma, second_factor):
        assert cancel(factor.subs({gamma: t / (1 + t), a: leave_1, b: leave_2})).is_positive


def test_near_gamma_1_it_grows_like_the_stationary_mean_reward_over_1_minus_gamma():
    stationary = Matrix([[b, a]]) / (a + b)  # for a + b > 0
    assert vanishes(stationary * P - stationary)
    limit = ((1 - gamma) * v).applyfunc(cancel).subs(gamma, 1)
    assert vanishes(limit - stationary.dot(r) * ones(2, 1))
