"""Backup diagrams, with the numbers of Silver's lecture 2 and of CS188's racing car."""

import exact_bellman as eb
from tests.plots.drawn import draw, overlaps, texts


def test_the_pub_is_worth_less_than_study():
    ax = draw("backup", "silver-student-mdp", "C3")
    assert texts(ax)[:-1] == [
        *("study", "q = 10", "p = 1,  r = 10", "Sleep:  v = 0"),
        *("pub", "q = 9.4", "p = 0.2,  r = 1", "C1:  v = 6"),
        *("p = 0.4,  r = 1", "C2:  v = 8", "p = 0.4,  r = 1", "C3:  v = 10"),
        "C3\nv = 10",
    ]
    assert texts(ax)[-1].endswith("v(C3) = max(10, 9.4) = 10")
    study, _, pub, *_ = ax.lines
    assert study.get_linewidth() > pub.get_linewidth()


def test_a_sweep_looks_ahead_to_the_sweep_before():
    shown = texts(draw("backup", "cs188-racecar", "cool", sweep=2))
    assert {"cool:  v = 2", "warm:  v = 1", "q = 2", "q = 2.75", "cool\nv = 2.75"} < set(shown)


def test_a_policy_puts_its_weights_on_the_actions():
    shown = texts(draw("backup", "silver-student-mdp", "C3", "uniform", digits=1))
    assert {"study,  π = 0.5", "pub,  π = 0.5", "C3\nv = 96/13 ≈ 7.4"} < set(shown)


def test_a_terminal_state_and_the_end_of_an_episode():
    model = eb.MDP([("s", "go", eb.END, 1, 3)], terminal={"t": 5}, states=["s", "t"], gamma=1)
    assert "the episode ends" in texts(draw("backup", model, "s"))
    assert texts(draw("backup", model, "t"))[0] == "t\nv = 5"


def test_a_wide_backup_keeps_its_best_action():
    rows = [("s", f"a{k}", f"t{j}", "1/9", k) for k in range(20) for j in range(9)]
    ax = draw("backup", eb.MDP(rows, terminal=[f"t{j}" for j in range(9)], gamma=1), "s")
    assert {"a19", "q = 19", "… and 4 more"} < set(texts(ax))
    assert ("8 of 20 actions" in ax.get_title(), overlaps(ax)) == (True, [])
