"""Blocks as Markdown, with formulas between dollar signs."""

import re
from collections.abc import Sequence

from .document import Block, Options
from .latex import LatexMath


def write_markdown(blocks: Sequence[Block], options: Options) -> str:
    return _Markdown(options).write(blocks)


class _Markdown(LatexMath):
    def escape(self, raw: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", raw)

    def styled(self, content: str, style: str) -> str:
        return f"**{content}**" if style == "bad" and content else content

    def heading(self, content: str) -> str:
        return f"### {content}"

    def lines(self, lines: list[str]) -> str:
        return "  \n".join(lines)

    def table(self, header: list[str], rows: list[list[str]], align: str) -> str:
        rule = [":--" if side == "l" else "--:" for side in align]
        return "\n".join(
            f"| {' | '.join(row)} |" for row in [header or [""] * len(align), rule, *rows]
        )
