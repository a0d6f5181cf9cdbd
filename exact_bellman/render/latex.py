"""Blocks as LaTeX."""

import re
from collections.abc import Sequence

from ..numbers import LATEX
from .document import Block, Options, Typeset
from .writer import Writer

SYMBOLS = {
    "γ": r"\gamma", "π": r"\pi", "α": r"\alpha", "ε": r"\varepsilon", "δ": r"\delta",
    "Φ": r"\Phi", "Π": r"\Pi", "Σ": r"\sum", "∞": r"\infty", "−": "-", "·": r"\cdot",
    "×": r"\times", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "‖": r"\Vert",
    "′": "'", "…": r"\ldots", "√": r"\surd", "∈": r"\in", "±": r"\pm", "↑": r"\uparrow",
    "↓": r"\downarrow", "←": r"\leftarrow", "→": r"\rightarrow", "○": r"\circ",
}  # fmt: skip
_SPECIALS = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*"},  # after \\ these would be its options
    **{symbol: rf"\ensuremath{{{latex}}}" for symbol, latex in SYMBOLS.items()},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
}  # fmt: skip
_ESCAPES = str.maketrans(_SPECIALS)


def write_latex(blocks: Sequence[Block], options: Options) -> str:
    return _Latex(options).write(blocks)


def write_latex_document(blocks: Sequence[Block], options: Options) -> str:
    preamble = [r"\documentclass{article}", r"\usepackage{amsmath,longtable}"]
    return "\n".join(
        [*preamble, r"\begin{document}", write_latex(blocks, options), r"\end{document}"]
    )


class LatexMath(Writer):
    """Formulas between dollar signs, as LaTeX and Markdown both set them."""

    notation = LATEX

    def math(self, formula: str) -> str:
        return f"${formula.strip()}$"

    def symbols(self, raw: str) -> str:
        words = re.sub(r"[A-Za-z]{2,}", lambda word: rf"\operatorname{{{word[0]}}}", raw)
        return re.sub(f"[{''.join(SYMBOLS)}]", lambda found: f"{SYMBOLS[found[0]]} ", words)

    def name(self, raw: str) -> str:
        return rf"\text{{{raw.translate(_ESCAPES)}}}"

    def typeset(self, part: Typeset) -> str:
        return part.latex

    def script(self, content: str, raised: bool) -> str:
        return f"{'^' if raised else '_'}{{{content}}}"


class _Latex(LatexMath):
    def escape(self, raw: str) -> str:
        return raw.translate(_ESCAPES).replace("--", "-{}-")

    def styled(self, content: str, style: str) -> str:
        return rf"\textbf{{{content}}}" if style == "bad" else content

    def heading(self, content: str) -> str:
        return rf"\subsection*{{{content}}}"

    def lines(self, lines: list[str]) -> str:
        return "\\noindent " + "\\\\\n".join(lines)

    def table(self, header: list[str], rows: list[list[str]], align: str) -> str:
        top = [" & ".join(header) + r" \\ \hline"] if header else []
        body = [" & ".join(row) + r" \\[3pt]" for row in rows]
        return "\n".join([rf"\begin{{longtable}}{{{align}}}", *top, *body, r"\end{longtable}"])
