"""Runs the benchmarks and prints Markdown. Exits with 1 if a bound is missed or an answer wrong."""

import os
import platform
import re
import sys
import traceback
from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path

from tests.benchmarks import (
    alternatives,
    checks,
    driver,
    git_update,
    growth,
    hosting,
    large_files,
    models,
    moves,
    reading,
    real_merges,
    startup,
)
from tests.benchmarks.report import MISSED
from tests.benchmarks.timing import LEAST_ROUNDS, MOST_ROUNDS

SECTIONS = {
    "hosting": hosting.beside_sdk_and_resolver,
    "shapes": hosting.beside_the_floor,
    "sequences": hosting.sequences_beside_the_floor,
    "checks": checks.cost_of_checks,
    "generic": moves.generic_beside_sequence,
    "moves": moves.many_moved_cards,
    "libraries": alternatives.beside_libraries,
    "driver": driver.beside_python_and_git,
    "git-update": git_update.beside_merge_tree,
    "large-files": large_files.driver_beside_json_loads,
    "reading": reading.read_beside_json_loads,
    "models": models.beside_merging_by_hand,
    "imports": models.imports,
    "nbdime": real_merges.beside_nbdime,
    "authorizer": startup.authorizer,
    "memory": startup.resident_memory,
    "scaling": growth.tenfold,
    "diffs": growth.long_diffs,
    "ids": growth.ids_beside_indices,
}
PACKAGES = (
    "nbdime",
    "pydantic",
    "aws-lambda-powertools",
    "mcp",
    "mangum",
    "jsonpointer",
    "jsonpatch",
)


def method():
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        f"Measured on Linux with {os.cpu_count()} cores of {model[1] if model else 'a CPU'} "
        f"({platform.machine()}), not on AWS. Python {platform.python_version()}; {packages}.\n\n"
        f"Times are CPU time, the best of {LEAST_ROUNDS} to {MOST_ROUNDS} interleaved runs. "
        "Each handler runs in a process of its own, with bytecode compiled, and is called with "
        "payload 2.0 events. Each answer is checked before it is timed. "
        "A size is that of the whole request."
    )


def main():
    parser = ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := [name for name in chosen if name not in SECTIONS]:
        parser.error(f"no section is named {unknown[0]}; choose from {', '.join(SECTIONS)}")
    if sys.platform != "linux":
        parser.error("Linux is needed, since memory is read from /proc")
    print(method(), flush=True)
    faults = [f"{name}: {fault}" for name in chosen for fault in run_section(name)]
    if faults:
        sys.exit("\n".join(["\nThese missed a bound or failed:", *faults]))
    print("\nEvery bound is met.")


def run_section(name):
    """Prints the section, and returns its faults. One that fails does not stop the others."""
    try:
        text = SECTIONS[name]()
    except Exception as error:
        traceback.print_exc()
        return [repr(error)[:200]]
    print(f"\n{text}", flush=True)
    return [row for row in text.splitlines() if MISSED in row]


main()
