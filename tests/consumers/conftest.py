"""Runs the binary that $BUILDDRIFT names, from the repository's root."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def builddrift():
    def run(*arguments, codes=(0,)):
        command = [os.environ["BUILDDRIFT"], *map(str, arguments)]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode in codes, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"
