"""Results show as typeset tables in a real notebook."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

SETUP = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import exact_bellman as eb
chain = eb.MDP.from_chain(
    [["4/5", "1/5"], ["1/10", "9/10"]], [1, 0], gamma="1/2", states=["<b>", "$x"]
)
"""
# Each cell, and a denominator that it stacks under a fraction bar.
CELLS = {
    "chain": "10",
    "eb.solve(chain)": "13",
    "eb.solve(chain).v": "13",
    "eb.solve(chain, gamma=eb.gamma)": "(1 − γ)(10 − 7γ)",
    "eb.check(chain, [{'values': ['1.7', '0.3']}])": "13",
    "eb.error_bounds(chain, [0, 0])": "13",
    "eb.policy_regions(eb.example('cs188-discount-quiz'))": "√10",
    "eb.explain(chain)": "22",
}


def test_results_are_typeset_tables(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    cells = [nbformat.v4.new_code_cell(source) for source in [SETUP, *CELLS]]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=120).execute()
    for cell in notebook.cells[1:]:
        (output,) = cell.outputs
        page = output.data["text/html"]
        assert "<table>" in page
        assert f'<span style="display:block">{CELLS[cell.source]}</span>' in page
        assert "mathjax_ignore" in page
        assert ("&lt;b&gt;" in page) == ("chain" in cell.source)
        assert "<b>" not in page
