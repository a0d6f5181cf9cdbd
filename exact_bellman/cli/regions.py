"""exact-bellman regions"""

import click

from .. import solvers
from .options import (
    Output,
    between_option,
    file_argument,
    gamma_option,
    opened,
    output_options,
    over_option,
    set_option,
)


@click.command()
@file_argument
@gamma_option
@set_option
@over_option
@between_option
@output_options
def regions(
    file: str,
    over: str | None,
    between: tuple[str, str] | None,
    gamma: str | None,
    settings: tuple[str, ...],
    output: Output,
) -> None:
    """Map the best actions over every γ, or one parameter, with exact breakpoints."""
    with opened(file, settings) as sheet:
        mapped = solvers.policy_regions(
            sheet.model, over=over or "gamma", between=between, gamma=gamma
        )
        output.show(mapped)
