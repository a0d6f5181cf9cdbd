import subprocess
import sys
import warnings
from fractions import Fraction
from math import inf

import numpy as np
import pytest
import sympy
from hypothesis import given
from scipy import sparse

import exact_bellman as eb
from tests.reference import discounted, fractions, plains

# Three states and two actions, as [a, s, s′], with a reward for each transition.
P = np.array(
    [[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0], [0.5, 0.5, 0], [0.3, 0.3, 0.4]]]
)
R = np.arange(18.0).reshape(2, 3, 3) - 4
AXES = {"ASS": (0, 1, 2), "SAS": (1, 0, 2), "SSA": (1, 2, 0)}


def by_hand(reward):
    rows = [(s, a, t, str(P[a, s, t]), reward(s, a, t)) for a, s, t in np.ndindex(P.shape)]
    return eb.MDP(rows, gamma="0.9")


def in_an_object_array(array):
    matrices = np.empty(len(array), dtype=object)
    matrices[:] = [sparse.csr_matrix(matrix) for matrix in array]
    return matrices


@pytest.mark.parametrize("layout", AXES)
@pytest.mark.parametrize(
    "form",
    [
        np.array,
        np.ndarray.tolist,
        in_an_object_array,
        lambda array: array.astype(str),
        lambda array: array.astype(np.float32),
        lambda array: list(array.astype(np.float32)),
        lambda array: [sympy.Matrix(matrix) for matrix in array],
        lambda array: [sparse.csr_matrix(matrix) for matrix in array],
        lambda array: tuple(sparse.lil_array(matrix, dtype=np.float32) for matrix in array),
    ],
)
def test_every_layout_and_form(layout, form):
    laid_out = form(P.transpose(AXES[layout]))
    like_P = eb.from_arrays(laid_out, form(R.transpose(AXES[layout])), gamma=0.9)
    assert like_P == by_hand(lambda s, a, t: R[a, s, t])
    by_pair = eb.from_arrays(laid_out, R[:, :, 0].T, layout=layout, gamma=0.9)
    assert by_pair == by_hand(lambda s, a, t: R[a, s, 0])
    assert eb.from_arrays(laid_out, [7, 0, 9], gamma=0.9) == by_hand(lambda s, a, t: [7, 0, 9][s])


def test_a_matrix_is_a_chain_and_repeated_sparse_entries_add():
    matrix = sparse.coo_array(([0.5, 0.3, 0.2, 0.1, 0.9], ([0, 0, 0, 1, 1], [0, 0, 1, 0, 1])))
    for rewards in ([1, 0], [[1], [0]], [[1, 1], [0, 0]], sparse.csr_array([[1], [0]])):
        v = eb.solve(eb.from_arrays(matrix, rewards, gamma=0.5)).v
        assert fractions(v) == [Fraction(22, 13), Fraction(2, 13)]
    assert matrix.nnz == 5


def test_equal_axes_need_a_layout():
    P, R = [[["1/2", "1/2"], ["1/4", "3/4"]], [[0, 1], [1, 0]]], [[0, 1], [2, 0]]
    with pytest.raises(eb.InputError, match=r'ambiguous.*"ASS".*"SAS".*"SSA"'):
        eb.from_arrays(P, R, gamma=0.5)
    for layout, v in (("ASS", ["26/9", "34/9"]), ("SAS", ["20/7", "4"])):
        solved = eb.solve(eb.from_arrays(P, R, layout=layout, gamma=0.5))
        assert fractions(solved.v) == list(map(Fraction, v))


@pytest.mark.parametrize("junk", [0, 7, np.nan])
@pytest.mark.parametrize(("objective", "mark"), [("maximize", -inf), ("minimize", inf)])
def test_the_row_of_a_missing_action_is_not_read(junk, objective, mark):
    moves, rewards = P.copy(), R.copy()
    moves[0, 1], rewards[0, 1] = junk, mark
    for given_rewards in (rewards, rewards[:, :, 0].T):
        model = eb.from_arrays(moves, given_rewards, objective=objective)
        assert list(model.actions.values()) == [(0, 1), (1,), (0, 1)]


def test_names_and_terminal_states():
    model = eb.from_arrays(
        [[[0, 1], [0, 0]]], [5, 0], states=["here", "there"], actions=["go"], terminal=["there"]
    )
    assert model == eb.MDP([("here", "go", "there", 1, 5)], terminal=["there"])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("states", [2, 3, 25])
@pytest.mark.parametrize("spread", [0.02, 1])
def test_random_float_rows_load(dtype, states, spread):
    random = np.random.default_rng(states)
    moves = random.dirichlet([spread] * states, (200 // states, states)).astype(dtype)
    rewards = random.normal(size=states).astype(dtype)
    for form in (moves, moves.astype(float)):
        back, _ = eb.to_arrays(eb.from_arrays(form, rewards, layout="ASS"), "ASS")
        assert np.array_equal(back > 0, moves > 0)
        assert np.abs(back - moves).max() < 4 * states * np.finfo(dtype).eps


@pytest.mark.parametrize(
    ("moves", "rewards", "options", "message"),
    [
        (P, R[:, :, 0], {}, r"must be \(3,\) for R\[s\], \(3, 2\) for R\[s, a\].*transpose it"),
        (P, [1, 2], {}, r"R has the shape \(2,\)"),
        (P, R, {"layout": "SAS"}, r'does not fit.*layout="ASS"'),
        (P, R, {"layout": "AS"}, "unknown layout"),
        (P, R, {"actions": ["a", "a"]}, "2 different names"),
        (P.transpose(0, 2, 1), R, {}, "are s and s′ swapped"),
        (P[:, :, :1], R, {}, r"must be \(A, S, S\)"),
        ([], [], {}, r"must be \(A, S, S\)"),
        ([[1, 0], [1]], [0, 0], {}, "ragged"),
        ([[1, 0], [0, 0]], [0, 0], {}, "state 1, action 0.*sum to 0.*-inf"),
        (P, [0, -inf, 0], {}, "state 1 has no action"),
        (P, [0, inf, 0], {}, "state 1.*finite"),
        (P, [0, np.nan, 0], {}, "state 1.*NaN"),
        (P, [0, None, 0], {}, "state 1.*None"),
        (P, np.ma.masked_equal(R, 0), {}, "masked"),
        ({0: {0: [(1, 0, 0, False)]}}, [0], {}, "from_gymnasium"),
    ],
)
def test_refusals(moves, rewards, options, message):
    with pytest.raises(eb.InputError, match=message):
        eb.from_arrays(moves, rewards, **options)


@given(plains())
def test_arrays_keep_the_values(plain):
    """Terminal values, missing actions and costs all survive the way out and back."""
    for layout in AXES:
        arrays = eb.to_arrays(plain.model(), layout)
        back = eb.from_arrays(*arrays, layout=layout, gamma=plain.gamma, objective=plain.objective)
        assert fractions(eb.solve(back).v)[: len(plain.actions)] == pytest.approx(plain.optimum())


def test_arrays_come_back_as_they_went_in():
    for layout, axes in AXES.items():
        moves, rewards = eb.to_arrays(eb.from_arrays(P, R[:, :, 0].T), layout)
        assert np.array_equal(moves, P.transpose(axes))
        assert np.array_equal(rewards, R[:, :, 0].T)


def test_a_sink_is_added_only_where_there_is_none():
    rows = [("s", 2, eb.END, "1/4", 4), ("s", 2, "s", "3/4", 0)]
    moves, rewards = eb.to_arrays(eb.MDP(rows), "SAS")
    assert moves[:, 2].tolist() == [[0.75, 0.25], [0, 1]]
    assert rewards.tolist() == [[-inf, -inf, 1], [0, 0, 0]]
    assert eb.to_arrays(eb.example("frozenlake-4x4"), "ASS")[0].shape == (4, 16, 16)


def test_what_floats_cannot_hold_is_refused():
    with pytest.raises(eb.InputError, match="symbol c"):
        eb.to_arrays(eb.MDP([(0, 0, 0, 1, "c")], parameters=["c"]), "ASS")
    with pytest.raises(eb.LimitError, match="too large"):
        eb.to_arrays(eb.MDP([(0, 0, 0, 1, "1e400")]), "ASS")


def test_quantecon_in_both_forms():
    """Puterman's two-state example, with the pairs out of order and a gap in the actions."""
    from quantecon.markov import DiscreteDP

    rows = [(0, 0, 0, "1/2", 5), (0, 0, 1, "1/2", 5), (0, 2, 1, 1, 10), (1, 0, 1, 1, -1)]
    Q = [[0, 1], [0, 1], [0.5, 0.5]]
    product = [[[0.5, 0.5], [0, 0], [0, 1]], [[0, 1], [9, 9], [0, 0]]]
    forms = [
        DiscreteDP([[5, -inf, 10], [-1, -inf, -inf]], product, 0.95),
        DiscreteDP([-1, 10, 5], Q, 0.95, [1, 0, 0], [0, 2, 0]),
        DiscreteDP([-1, 10, 5], sparse.csr_matrix(Q), 0.95, [1, 0, 0], [0, 2, 0]),
    ]
    half = Fraction(1, 2)
    v = discounted([[half, half], [0, 1]], [5, -1], Fraction(19, 20))
    for ddp in forms:
        assert eb.from_quantecon(ddp) == eb.MDP(rows, gamma="19/20")
        assert fractions(eb.solve(eb.from_quantecon(ddp)).v) == v
        assert eb.from_quantecon(ddp, gamma=0.5).gamma == half


@pytest.mark.parametrize("form", [{}, {"sa_pair": True}, {"sa_pair": True, "sparse": True}])
def test_quantecons_random_models(form):
    from quantecon.markov import random_discrete_dp

    with warnings.catch_warnings(action="ignore"):
        ddp = random_discrete_dp(12, 3, k=4, random_state=1, **form)
    v = fractions(eb.solve(eb.from_quantecon(ddp)).v)
    assert v == pytest.approx(ddp.solve("policy_iteration").v.tolist(), rel=1e-10)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_mdptoolboxs_forest(is_sparse):
    from mdptoolbox.example import forest

    model = eb.from_arrays(*forest(is_sparse=is_sparse), gamma=0.9)
    assert fractions(eb.solve(model).v) == list(map(Fraction, ["26.244", "29.484", "33.484"]))


def test_no_library_is_imported_until_it_is_used():
    script = """if True:
        import sys, exact_bellman as eb
        eb.from_arrays([[1]], [1]), eb.from_gymnasium([[[(1, 0, 1, True)]]])
        print(*{"numpy", "scipy", "sympy"} & set(sys.modules))
        eb.testing.assert_values([2], eb.from_arrays([[1]], [1], gamma=0.5))
        print(*{"gymnasium", "quantecon", "stormpy", "pytest", "hypothesis"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
