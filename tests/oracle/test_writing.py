import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import exact_bellman as eb
from exact_bellman.examples import example_paths
from tests.reference import plains


def comes_back(model, folder):
    for path in (folder / "model.yaml", folder / "model.json"):
        eb.save(model, path)
        loaded = eb.load(path)
        assert (loaded, loaded.title, loaded.source) == (model, model.title, model.source)


@pytest.mark.parametrize("name", example_paths())
def test_bundled_examples(name, tmp_path):
    comes_back(eb.example(name), tmp_path)


@given(plain=plains())
def test_random_models(plain, tmp_path):
    comes_back(plain.model(), tmp_path)


@given(name=st.text().filter(lambda name: name not in ("<end>", "other")))
@example(name="null")
@example(name="")
@example(name="\xa0")
@example(name="\\😀")
@example(name="a: [b, #c\n\x85😀")
def test_any_name(name, tmp_path):
    rows = [(name, name, eb.END, 1, 1), (name, "other", name, 1, 0), ("other", name, name, 1, 0)]
    policies = {name: {name: name}, "other": {name: {name: "1/3", "other": "2/3"}}}
    comes_back(eb.MDP(rows, policies=policies, title=name or None), tmp_path)


def test_symbols_tuples_and_long_numbers(tmp_path):
    rows = [((0, 1), None, (0, 1), "1 - p", "c/(1 + p)"), ((0, 1), None, 2, "p", 10**5000)]
    options = {"parameters": {"p": None, "c": 3, "unused": None}, "terminal": {2: "p^2"}}
    for gamma in ("symbolic", "p", "gamma/2"):
        comes_back(eb.MDP(rows, gamma=gamma, **options), tmp_path)
    comes_back(eb.MDP([], terminal=["only"]), tmp_path)


def test_a_state_that_would_read_as_the_end_is_refused():
    with pytest.raises(eb.InputError, match="rename"):
        eb.to_worksheet(eb.MDP([("<end>", "a", "<end>", 1, 0)]))
