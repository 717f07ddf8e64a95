"""Marks differences from the last release as meant. Without a reason, it only lists the unmarked.

python -m tests.release.correct
python -m tests.release.correct "Times compare as instants." calls-12 commands-7
python -m tests.release.correct "The argument arrays is removed." tools openapi --only /arrays
"""

import json
import logging
import re
from argparse import ArgumentParser, RawDescriptionHelpFormatter

from tests.release import interface
from tests.release.cases import CASES, problems


def main():
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("reason", nargs="?", help="why the release was wrong, in a sentence")
    parser.add_argument("names", nargs="*", help="cases, or parts of the interface")
    parser.add_argument("--only", default="", help="of a part, only differences with this text")
    options = parser.parse_args()
    logging.disable(logging.INFO)  # The handlers log each call.

    if unknown := set(options.names) - CASES.keys() - interface.PARTS.keys():
        parser.error(f"there is no case or part named {', '.join(unknown)}")
    if not options.reason:
        list_unmarked()
    elif not options.names:
        parser.error("name the cases or parts that the reason is for")
    for name in options.names:
        if name in CASES:
            marked = mark_case(CASES[name], options.reason)
        else:
            marked = mark_part(name, options.reason, options.only)
        print(name, *marked or ["Nothing differs, so nothing was marked."], sep="\n  ")


def list_unmarked():
    """Leaves out the stacks, which take long to synthesize. Their tests list their differences."""
    for name, case in CASES.items():
        if found := list(problems(case, case.run(), case.correction)):
            print(name, *(line[:300] for line in found), sep="\n  ")
    for part in interface.PARTS:
        if "stack" not in part and (found := interface.differences(part) - interface.marked(part)):
            print(part, *sorted(found), sep="\n  ")


def mark_case(case, reason):
    now = case.run()
    if differences := list(case.breaks(case.released, now)):
        _write(case.correction_file, {"reason": reason, "result": now})
    return differences


def mark_part(part, reason, only):
    unmarked = interface.differences(part) - interface.marked(part)
    if differences := sorted(line for line in unmarked if only in line):
        path = interface.MARKS / f"{'-'.join(re.findall('[a-z]+', reason.lower())[:8])}.json"
        mark = json.loads(path.read_text()) if path.exists() else {"reason": reason}
        mark.setdefault("differences", {}).setdefault(part, []).extend(differences)
        _write(path, mark)
    return differences


def _write(path, mark):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(mark, indent=1) + "\n")


if __name__ == "__main__":
    main()
