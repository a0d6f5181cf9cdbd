"""Blocks as HTML that needs no script: fractions are stacked with CSS."""

from collections.abc import Sequence
from html import escape

from ..numbers import PRETTY
from .document import Block, Options
from .writer import Writer

_STYLES = {"good": "color:#1a7f37", "bad": "color:#d1242f;font-weight:bold", "faint": "opacity:.7"}
_FRACTION = (
    '<span style="display:inline-block;vertical-align:middle;text-align:center">'
    '<span style="display:block;border-bottom:1px solid">{}</span>'
    '<span style="display:block">{}</span></span>'
)


def write_html(blocks: Sequence[Block], options: Options) -> str:
    # These classes keep MathJax away from a name such as $x.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{_Html(options).write(blocks)}\n</div>'


class _Html(Writer):
    notation = PRETTY._replace(power="{}<sup>{}</sup>", fraction=_FRACTION)

    def escape(self, raw: str) -> str:
        return escape(raw)

    def math(self, formula: str) -> str:
        return f'<span style="font-family:serif;font-size:1.1em">{formula}</span>'

    def script(self, content: str, raised: bool) -> str:
        return f"<sup>{content}</sup>" if raised else f"<sub>{content}</sub>"

    def styled(self, content: str, style: str) -> str:
        return f'<span style="{_STYLES[style]}">{content}</span>'

    def heading(self, content: str) -> str:
        return f"<h4>{content}</h4>"

    def lines(self, lines: list[str]) -> str:
        return f"<p>{'<br>'.join(lines)}</p>"

    def table(self, header: list[str], rows: list[list[str]], align: str) -> str:
        def row(cells: list[str], tag: str) -> str:
            sides = ("left" if side == "l" else "right" for side in align)
            pairs = zip(sides, cells, strict=True)
            boxes = (f'<{tag} style="text-align:{side}">{cell}</{tag}>' for side, cell in pairs)
            return f"<tr>{''.join(boxes)}</tr>"

        top = f"<thead>{row(header, 'th')}</thead>" if header else ""
        return f"<table>{top}<tbody>{''.join(row(cells, 'td') for cells in rows)}</tbody></table>"
