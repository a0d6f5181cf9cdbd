"""The `exact-bellman` command: options in, one library call, a rendering out."""

import gc
import sys
from typing import Any

import click

from ..errors import BellmanError
from ..render.writer import printable
from .bounds import bounds
from .certify import certify, verify
from .check import check
from .examples import examples
from .explain import explain
from .fixtures import fixtures
from .plot import plot
from .regions import regions
from .solve import solve
from .status import status_line

BAD_INPUT, INTERRUPTED = 2, 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with status_line():
                return super().invoke(ctx)
        except BellmanError as error:
            message, status = f"error: {error}", BAD_INPUT
        except MemoryError:
            message, status = "error: the answer is too large for this machine's memory", BAD_INPUT
        except KeyboardInterrupt:
            message, status = "interrupted", INTERRUPTED
        click.echo(printable(message), err=True)
        raise SystemExit(status)


@click.group(
    "exact-bellman",
    cls=_Commands,
    commands=[solve, check, explain, regions, bounds, plot, certify, verify, examples, fixtures],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="exact-bellman")
def commands() -> None:
    """Exact answers about finite Markov decision processes.

    FILE is a worksheet, or the name of a bundled example. The exit status is 0 if all holds,
    1 if a claim or certificate is wrong, and 2 for bad input.
    """


def main() -> None:
    gc.set_threshold(200_000)  # a large model is millions of objects, and none are garbage
    for stream in (sys.stdout, sys.stderr):  # a pipe may default to an encoding without γ
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    commands(prog_name="exact-bellman")
