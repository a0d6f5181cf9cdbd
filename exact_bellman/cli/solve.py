"""exact-bellman solve"""

import click

from .. import solvers
from .options import (
    Output,
    file_argument,
    gamma_option,
    opened,
    output_options,
    policy_option,
    set_option,
)


@click.command()
@file_argument
@policy_option
@gamma_option
@set_option
@click.option("--horizon", metavar="N", help="Stop after N steps.")
@click.option("--q", is_flag=True, help="Show q(s, a) too.")
@output_options
def solve(
    file: str,
    policy: str | None,
    gamma: str | None,
    settings: tuple[str, ...],
    horizon: str | None,
    q: bool,
    output: Output,
) -> None:
    """Solve a model exactly: v* and the best actions, or a policy's value."""
    with opened(file, settings) as sheet:
        output.show(solvers.solve(sheet.model, policy, gamma=gamma, horizon=horizon), q=q)
