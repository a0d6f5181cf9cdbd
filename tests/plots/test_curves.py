"""v(γ) and the errors by sweep, against closed forms worked by hand."""

import pytest

import exact_bellman as eb
from tests.plots.drawn import curve, draw, legend, overlaps, texts


def switching_at(points):
    """State k takes points[k] now, or waits a step for 1. So it switches at γ = points[k]."""
    rows = [("t", "go", "end", 1, 1)]
    for k, x in enumerate(points):
        rows += [(f"s{k}", "now", "end", 1, x), (f"s{k}", "wait", "t", 1, 0)]
    return eb.MDP(rows, terminal=["end"])


def spans(ax, gid):
    boxes = [p.get_window_extent() for p in ax.patches if p.get_gid() == gid]
    return [tuple(box.transformed(ax.transData.inverted()).intervalx) for box in boxes]


def breakpoints(ax):
    return [line.get_xdata()[0] for line in ax.lines if line.get_gid() == "breakpoint"]


def test_a_far_ten_or_a_near_one():
    ax, root = draw("regions", "cs188-discount-quiz"), 10**-0.5
    points = curve(ax, "d")
    assert [y for _, y in points] == pytest.approx([max(x, 10 * x**3) for x, _ in points])
    assert (points[0][0], points[-1][0]) == pytest.approx((0, 1), abs=1e-5)
    assert spans(ax, "region") == [pytest.approx((0, root)), pytest.approx((root, 1))]
    assert len({patch.get_facecolor() for patch in ax.patches}) == 2
    assert breakpoints(ax) == pytest.approx([root])
    assert texts(ax) == ["γ = 1/√10 ≈ 0.316\nd: east → west"]


def test_a_chain_is_scaled_away_from_its_pole():
    ax = draw("regions", "two-state")
    points = curve(ax, "s1")
    assert [y for _, y in points] == pytest.approx(
        [(10 - 9 * x) / ((1 - x) * (10 - 7 * x)) for x, _ in points]
    )
    assert 5 < ax.get_ylim()[1] < 6  # v(0.9) = 190/37
    assert (texts(ax), spans(ax, "region")) == ([], [])


def test_a_policy_and_a_chosen_state():
    ax = draw("regions", "sb-ex3-22-left-right", "right", states="top", between=[0, "1/2"])
    points = curve(ax, "top")
    assert [y for _, y in points] == pytest.approx([2 * x / (1 - x * x) for x, _ in points])
    assert (legend(ax), ax.get_xlim()) == (["top"], (0, 0.5))


def test_the_living_reward_of_russell_and_norvig():
    ax = draw("regions", "aima4-4x3", over="living", digits=4)
    published = [-1.6497, -0.7311, -0.4526, -0.0274]
    assert set(published) < {round(x, 4) for x in breakpoints(ax)}
    assert all(any(text.endswith(f"≈ −{-x}") for text in texts(ax)) for x in published)
    assert spans(ax, "some v is infinite") == [pytest.approx((0, ax.get_xlim()[1]))]
    assert (ax.get_xlabel(), overlaps(ax)) == ("living", [])


def test_a_jump_is_a_dot_of_its_own():
    rows = [("s", "try", "end", "p", 1), ("s", "try", "s", "1 - p", 0)]
    model = eb.MDP(rows, terminal=["end"], gamma=1, parameters={"p": "1/2"})
    ax = draw("regions", model, over="p")
    assert {y for _, y in curve(ax, "s")} == {1}
    assert [line.get_xydata().tolist() for line in ax.lines if line.get_marker() == "o"] == [
        [[0, 0]]
    ]


def test_states_with_one_value_share_a_curve():
    assert legend(draw("regions", switching_at(["1/2", "1/2"]))) == ["t", "s0, s1"]


def test_close_breakpoints_read_differently():
    ax = draw("regions", switching_at(["1/3", "0.333334"]))
    assert [text.split("\n")[0] for text in texts(ax)] == [
        "γ = 1/3 ≈ 0.333333",
        "γ = 166667/500000 = 0.333334",
    ]
    assert overlaps(ax) == []


def test_of_very_many_breakpoints_some_are_labelled_and_it_says_so():
    ax = draw("regions", switching_at([f"{k}/301" for k in range(1, 31)]))
    assert breakpoints(ax) == pytest.approx([k / 301 for k in range(1, 31)])
    labelled = sum(" ≈ " in text for text in texts(ax))
    assert any(text.startswith(f"{labelled} of 30 breakpoints") for text in texts(ax))
    assert (ax.get_legend().get_title().get_text(), overlaps(ax)) == ("10 of 31 states", [])


def test_errors_and_bounds_of_the_two_state_chain():
    ax = draw("errors", "two-state", sweeps=2)  # v̄ = (22/13, 2/13); v(s1) goes 0, 1, 1.4, 1.565
    assert [y for _, y in curve(ax, "true error")] == pytest.approx(
        [22 / 13 - x for x in (0, 1, 1.4)]
    )
    assert [y for _, y in curve(ax, "residual bound")] == pytest.approx([2, 0.8, 0.33])
    assert [y for _, y in curve(ax, "a priori bound")] == pytest.approx([22 / 13, 11 / 13, 11 / 26])
    assert ax.get_yscale() == "log"


def test_an_error_of_zero_is_marked():
    ax = draw("errors", "grid-3x3-hand", sweeps=6)  # the far corner is four steps from the goal
    assert [x for x, _ in curve(ax, "zero")] == [4, 5, 6]


def test_no_bound_is_drawn_where_none_holds():
    assert legend(draw("errors", "aima4-4x3", sweeps=3)) == ["true error"]


def test_what_no_float_can_hold_is_refused():
    with pytest.raises(eb.LimitError, match="fewer sweeps"):
        draw("errors", "two-state", sweeps=700)
    with pytest.raises(eb.LimitError, match="cannot be drawn"):
        draw("regions", eb.MDP.from_chain([[1]], ["1e400"]))
