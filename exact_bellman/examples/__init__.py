"""Textbook models as worksheets, each with the figures that its source prints."""

from pathlib import Path

from ..errors import unknown
from ..formats import load
from ..model import MDP


def example_paths() -> dict[str, Path]:
    """The file of each bundled example, by name."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}


def example_path(name: str) -> Path:
    paths = example_paths()
    if name not in paths:
        raise unknown("example", name, paths)
    return paths[name]


def example(name: str) -> MDP:
    """The model of a bundled worksheet.

    >>> example("two-state").states
    ('s1', 's2')
    """
    return load(example_path(name))
