from fractions import Fraction
from pathlib import Path

import pytest

import exact_bellman as eb
from tests.reference import fractions

stormpy = pytest.importorskip("stormpy")
FILES = Path(stormpy.__file__).parent / "examples" / "files"


def built(name, kind=stormpy.Rational):
    return stormpy.build_model[kind](stormpy.parse_prism_program(str(FILES / name)))


def storms_answer(model, formula):
    exactly = stormpy.environments.exact()
    result = stormpy.model_checking(model, stormpy.parse_property(formula), environment=exactly)
    return [result[state].value for state in range(model.nr_states)]


@pytest.mark.parametrize("kind", [stormpy.Rational, float])
def test_consensus(kind):
    model = built("mdp/coin2-2.nm", kind)
    for objective, steps in (("minimize", 48), ("maximize", 75)):
        ours = eb.from_storm(model, reward="steps", until="finished", objective=objective)
        assert eb.solve(ours).v[model.initial_states[0]] == steps


@pytest.mark.parametrize(
    ("name", "reward", "until"),
    [
        ("dtmc/die.pm", "coin_flips", "done"),
        ("dtmc/leader-3-5.pm", "num_rounds", "elected"),
        ("mdp/csma2-2.nm", "time", "all_delivered"),
        ("mdp/two_dice.nm", "coinflips", "done"),
    ],
)
def test_every_state_agrees_with_storms_exact_engine(name, reward, until):
    model = built(name)
    for objective in ("minimize", "maximize"):
        theirs = storms_answer(model, f'R{{"{reward}"}}{objective[:3]}=? [F "{until}"]')
        ours = eb.solve(eb.from_storm(model, reward=reward, until=until, objective=objective)).v
        assert fractions(ours) == [Fraction(str(x)) for x in theirs]


@pytest.mark.parametrize(
    ("name", "until"),
    [
        ("dtmc/infinite.pm", "goal"),
        ("mdp/tiny_rewards.nm", "target"),
        ("mdp/maze_2.nm", "goal"),
        ("mdp/die_selection.nm", "done"),
    ],
)
def test_a_goal_that_can_be_missed_is_refused(name, until):
    model = built(name)
    theirs = storms_answer(model, f'Rmax=? [F "{until}"]')
    assert stormpy.numbers.is_infinity(theirs[model.initial_states[0]])
    with pytest.raises(eb.InputError, match=f"can miss '{until}'.*Storm counts that as ∞"):
        eb.from_storm(model, until=until)


def test_a_discount_makes_missing_the_goal_ordinary():
    """One step, then with 1/2 a loop that pays 1 for ever: 1 + (1/2)(1/2)(2)."""
    model = eb.from_storm(built("dtmc/infinite.pm"), until="goal", gamma="1/2")
    assert fractions(eb.solve(model).v)[0] == Fraction(3, 2)


def test_jani_and_drn(tmp_path):
    """Knuth and Yao's die takes 11/3 flips."""
    jani, _ = stormpy.parse_prism_program(str(FILES / "dtmc/die.pm")).to_jani([])
    from_jani = eb.from_storm(stormpy.build_model[stormpy.Rational](jani), until="done")
    stormpy.io.export_to_drn(built("dtmc/die.pm"), path := str(tmp_path / "die.drn"))
    from_drn = eb.from_storm(stormpy.build_model_from_drn[stormpy.Rational](path), until="done")
    assert fractions(eb.solve(from_jani).v)[0] == Fraction(11, 3)
    assert fractions(eb.solve(from_drn).v)[0] == Fraction(11, 3)


def test_state_and_transition_rewards_add(tmp_path):
    files = {
        "m.tra": "dtmc\n0 0 0.5\n0 1 0.5\n1 1 1\n",
        "m.lab": "#DECLARATION\ninit end\n#END\n0 init\n1 end\n",
        "m.srew": "0 1\n1 100\n",
        "m.trew": "0 1 10\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    moves, labels, by_state, by_move = (tmp_path / name for name in files)
    model = stormpy.build_model_from_explicit(
        moves, labels, state_rewards=by_state, transition_rewards=by_move
    )
    assert eb.solve(eb.from_storm(model, until="end")).v[0] == 2 * 1 + 10


def test_parameters_stay_symbols():
    model = eb.from_storm(built("pdtmc/parametric_die.pm", stormpy.RationalFunction), until="done")
    flips = eb.solve(model).v[0]
    assert set(map(str, flips.free_symbols)) == {"p", "q"}
    assert flips.subs(dict.fromkeys(flips.free_symbols, Fraction(1, 2))) == Fraction(11, 3)


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (lambda: built("dtmc/die.pm"), {"until": "Done"}, "did you mean 'done'"),
        (lambda: built("dtmc/die.pm"), {"reward": "coinflips"}, "did you mean 'coin_flips'"),
        (lambda: built("dtmc/negativevals.pm"), {}, "no reward model"),
        (lambda: built("mdp/firewire3-0.5.nm"), {}, "which reward.*'time', 'time_sending'"),
        (lambda: built("pomdp/maze_2.prism"), {}, "POMDP"),
        (lambda: built("ma/simple.ma"), {}, "only a DTMC or an MDP"),
        (lambda: built("idtmc/die-intervals.pm", stormpy.Interval), {}, "intervals"),
        (lambda: stormpy.parse_prism_program(str(FILES / "dtmc/die.pm")), {}, "build_model"),
    ],
)
def test_refusals(make, options, message):
    with pytest.raises(eb.InputError, match=message):
        eb.from_storm(make(), **options)


def test_a_loop_beyond_the_goal_goes_when_the_property_is_given():
    program = stormpy.parse_prism_program(str(FILES / "mdp/coin2-2.nm"))
    with pytest.raises(eb.InputError, match="build the model with its property"):
        eb.from_storm(stormpy.build_model(program), until="all_coins_equal_0")
    model = stormpy.build_model(program, stormpy.parse_properties('Rmax=? [F "all_coins_equal_0"]'))
    assert eb.solve(eb.from_storm(model, until="all_coins_equal_0")).v[0] == 0
