"""Where the theorems stop: at γ = 1, and when the Bellman operator is followed by a projection."""

from sympy import Matrix, Max, Rational, cancel, eye, ones, symbols

P = Matrix([[8, 2], [1, 9]]) / 10
x, y, c, w, gamma, epsilon = symbols("x y c w gamma epsilon")
v = Matrix([x, y])


def test_at_gamma_1_the_operator_does_not_contract():
    # A constant difference comes through unchanged, whatever the rewards.
    assert (P * (v + c * ones(2, 1)) - P * v).expand() == c * ones(2, 1)


def test_at_gamma_1_there_may_be_no_solution():
    # The stationary mean of T v − v is 1/3 for every v, and a solution would make it 0.
    stationary, r = Matrix([1, 2]) / 3, Matrix([1, 0])
    assert stationary.dot(r + P * v - v).expand() == Rational(1, 3)


def test_at_gamma_1_there_may_be_a_line_of_solutions():
    r, line = Matrix([2, -1]), Matrix([10 + c, c])
    assert (r + P * line).expand() == line


def test_at_gamma_1_a_solution_need_not_be_the_optimum():
    # Wait for 0 and stay, or leave for −3. Waiting for ever earns 0, yet every v ≥ −3 solves.
    surplus = symbols("surplus", nonnegative=True)
    assert Max(0 + (surplus - 3), -3) == surplus - 3


def test_at_gamma_1_the_sums_may_oscillate_though_the_equation_has_a_solution():
    swap, r, solution = Matrix([[0, 1], [1, 0]]), Matrix([1, -1]), Matrix([1, -1]) / 2
    assert r + swap * solution == solution
    assert (r + swap * r).is_zero_matrix  # so the sums are 0, r, 0, r, …


def least_squares(features):
    return features * (features.T * features).inv() * features.T


def test_a_projection_can_stretch_the_sup_norm():
    projection = least_squares(Matrix([1, 2]))
    assert projection * projection == projection != eye(2)
    assert max(abs(projection * ones(2, 1))) == Rational(6, 5)


def test_the_projected_operator_can_diverge():
    """Tsitsiklis and Van Roy's w → 2w, as in Sutton and Barto (2nd ed.), Example 11.1."""
    features, chain = Matrix([1, 2]), Matrix([[0, 1], [0, 1 - epsilon]])  # all rewards are 0
    growth = (6 - 4 * epsilon) * gamma / 5
    projected = least_squares(features) * (gamma * chain * features * w)
    assert (projected - features * growth * w).applyfunc(cancel).is_zero_matrix
    assert growth.subs({epsilon: Rational(1, 10), gamma: Rational(99, 100)}) > 1
