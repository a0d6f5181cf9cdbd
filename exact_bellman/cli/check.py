"""exact-bellman check"""

import click

from .. import claims
from .options import Output, file_argument, opened, output_options, set_option


@click.command()
@file_argument
@set_option
@output_options
def check(file: str, settings: tuple[str, ...], output: Output) -> None:
    """Check the claims of a worksheet."""
    with opened(file, settings) as sheet:
        report = claims.check(sheet.model, sheet.claims)
    output.show(report)
    raise SystemExit(0 if report.ok else 1)
