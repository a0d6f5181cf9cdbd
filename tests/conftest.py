import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from exact_bellman.cli import commands

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command line in an empty folder: run("check", "two-state")."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(
        commands, list(map(str, words)), catch_exceptions=False
    )
