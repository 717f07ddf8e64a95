"""Records a release. Run it from this repository's root, with the Python of the release's checkout:

make -C CHECKOUT app-setup
CHECKOUT/.venv/bin/python -m tests.release.record
"""

import json
import logging
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from random import Random

from tests.release.calls import tool_calls
from tests.release.cases import RECORDED, RELEASES, RUNNERS
from tests.release.commands import GIT_SETUPS, command_calls, file_tool_calls
from tests.release.interface import PARTS
from tests.release.rule_calls import FUNCTION_CALLS, rule_calls
from tests.release.running import CHECKOUT


def _givens(random, scale):
    calls = [*tool_calls(random, scale), *rule_calls(random, scale)]
    return {
        "calls": [{"tool": tool, "body": body} for tool, body in calls],
        "functions": [{"expression": each} for each in FUNCTION_CALLS],
        "commands": command_calls(random),
        "file_tools": file_tool_calls(),
        "git_setups": GIT_SETUPS,
    }


def main():
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=int, default=1, help="times as many calls, for one trial")
    parser.add_argument("--only-calls", action="store_true", help="leave the interface as it is")
    options = parser.parse_args()
    logging.disable(logging.INFO)  # the handlers log each call

    RECORDED.mkdir(exist_ok=True)
    for kind, givens in _givens(Random(RELEASES[-1]), options.scale).items():
        records = [{"given": given} | RUNNERS[kind](**given) for given in givens]
        (RECORDED / f"{kind}.jsonl").write_text(
            "".join(json.dumps(each) + "\n" for each in records)
        )
    if not options.only_calls:
        for name, describe in PARTS.items():
            (RECORDED / f"{name}.json").write_text(json.dumps(describe(), indent=1) + "\n")
    print(f"Recorded {CHECKOUT} in {RECORDED}")


if __name__ == "__main__":
    main()
