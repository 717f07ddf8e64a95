"""Runs functions against the package as it was last released, which comes from git's history."""

import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

_ROOT = Path(__file__).parents[2]
_LAYER = "functions/layer"


@contextmanager
def executor_of(commit):
    """Gives an executor with one process, in which `agent_tools` is that of the commit."""
    archive = subprocess.run(["git", "archive", commit, _LAYER], cwd=_ROOT, capture_output=True)
    assert archive.returncode == 0, f"Commit {commit} is missing: run `git fetch --unshallow`."
    with TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
        layer = Path(folder, _LAYER)
        with ProcessPoolExecutor(1, get_context("spawn"), _import_from, (layer,)) as executor:
            yield executor


def _import_from(layer):
    sys.path.insert(0, str(layer))
    import agent_tools

    assert Path(agent_tools.__file__).is_relative_to(layer)
