"""exact-bellman regions"""

import click

from .. import solvers
from .options import Output, file_argument, gamma_option, opened, output_options, set_option


@click.command()
@file_argument
@click.option("--over", metavar="NAME", default="gamma", help="Vary this parameter, not γ.")
@click.option(
    "--between",
    nargs=2,
    metavar="LO HI",
    help="Map only this range. By default it is all values that give a valid model.",
)
@gamma_option
@set_option
@output_options
def regions(
    file: str,
    over: str,
    between: tuple[str, str] | None,
    gamma: str | None,
    settings: tuple[str, ...],
    output: Output,
) -> None:
    """Map the best actions over every γ, or one parameter, with exact breakpoints."""
    with opened(file, settings) as sheet:
        output.show(solvers.policy_regions(sheet.model, over=over, between=between, gamma=gamma))
