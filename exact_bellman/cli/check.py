"""exact-bellman check"""

from typing import Any

import click

from .. import claims
from ..errors import BellmanError, InputError
from ..formats.answer_files import mark, marks_of, with_defaults
from .options import (
    Output,
    claim_options,
    file_argument,
    gamma_option,
    opened,
    output_options,
    policy_option,
    set_option,
)


@click.command()
@file_argument
@click.argument("more", nargs=-1, metavar="[MORE]...")
@click.option(
    "--claims",
    "answers",
    metavar="FILE2",
    multiple=True,
    help="Check the answers in this YAML, JSON, CSV or TSV file instead.",
)
@policy_option
@gamma_option
@set_option
@claim_options
@output_options
def check(
    file: str,
    more: tuple[str, ...],
    answers: tuple[str, ...],
    settings: tuple[str, ...],
    output: Output,
    **options: Any,
) -> None:
    """Check a hand calculation, and say where and why it is wrong.

    The options fill in what a claim or a table does not say itself. MORE are further files of
    answers after --claims, or else further worksheets; each file then gets one line.
    """

    def own_claims(file: str) -> claims.Report:
        with opened(file, settings) as sheet:
            return claims.check(sheet.model, with_defaults(sheet.claims, options))

    if answers:
        with opened(file, settings) as sheet:
            marks = mark(sheet.model, [*answers, *more], **options)
    elif tables := [path for path in more if path.lower().endswith((".csv", ".tsv", ".txt"))]:
        raise InputError(f"a table is no worksheet; write --claims {tables[0]}")
    else:
        marks = marks_of([file, *more], own_claims, options)
    results = [result for _, result in marks.files]
    errors = [result for result in results if isinstance(result, BellmanError)]
    if errors and len(results) == 1:
        raise errors[0]
    output.show(marks if len(results) > 1 else results[0])
    raise SystemExit(2 if errors else 0 if marks.ok else 1)
