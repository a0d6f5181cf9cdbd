"""The two-state chain, line by line: P = [[4/5, 1/5], [1/10, 9/10]], r = (1, 0), γ = 1/2."""

from sympy import Matrix, Rational, cancel, expand, eye, symbols

P = Matrix([[8, 2], [1, 9]]) / 10
r = Matrix([1, 0])
half = Rational(1, 2)
v1, v2, gamma = symbols("v1 v2 gamma")
answer = Matrix([22, 2]) / 13
first, second = (eye(2) - half * P) * Matrix([v1, v2]) - r


def test_the_equation_written_out():
    assert first == Rational(3, 5) * v1 - Rational(1, 10) * v2 - 1
    assert second == -Rational(1, 20) * v1 + Rational(11, 20) * v2


def test_the_second_line_says_v2_is_v1_over_11():
    assert expand(second - Rational(11, 20) * (v2 - v1 / 11)) == 0


def test_the_first_line_then_says_v1_is_22_over_13():
    assert expand(first.subs(v2, v1 / 11) - Rational(13, 22) * (v1 - Rational(22, 13))) == 0


def test_the_answer_substitutes_back():
    assert r + half * P * answer == answer


def test_the_sweeps_are_neumann_sums_and_the_error_halves_at_least():
    sweep = total = Matrix([0, 0])
    for k in range(12):
        assert sweep == total
        assert max(abs(sweep - answer)) <= half**k * max(answer)
        sweep, total = r + half * P * sweep, total + (half * P) ** k * r


def test_the_closed_form_for_every_gamma():
    v = Matrix([10 - 9 * gamma, gamma]) / ((1 - gamma) * (10 - 7 * gamma))
    assert (r + gamma * P * v - v).applyfunc(cancel).is_zero_matrix
    assert v.subs(gamma, half) == answer
