"""Counts how `generic` and git merge the everyday documents, and exits with 1 if a bound is missed.

python -m tests.core.merge.everyday [--cases N] [--kind KIND] [--show wrong|stopped|checked]
"""

import argparse
import json
import sys
from collections import Counter

import agent_tools
from tests.core.merge.everyday import cases, task_lists
from tests.core.merge.everyday.cases import VERDICTS, by_generic, by_git, generate, judge
from tests.core.merge.everyday.kinds import KINDS

TASK_LISTS = 2000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=300 * len(KINDS))
    parser.add_argument("--kind", choices=KINDS)
    parser.add_argument(
        "--show",
        choices=["wrong", "stopped", "checked"],
        help="print the smallest cases of each kind that are clean and wrong, that have a right "
        "result and were stopped, or that a check stopped although their merge was right",
    )
    parser.add_argument("--most", type=int, default=2, help="how many of each kind to show")
    options = parser.parse_args()
    chosen = [
        case for case in map(generate, range(options.cases)) if options.kind in (None, case.kind)
    ]
    if options.show:
        show_smallest(chosen, options.show, options.most)
    elif missed := compare_with_git(chosen) + count_task_lists():
        sys.exit("\n".join(missed))


def compare_with_git(chosen):
    """Prints the verdicts by kind, and returns the bounds that were missed."""
    ours, gits = Counter(), Counter()
    for case in chosen:
        for counts, merge in ((ours, by_generic), (gits, by_git)):
            verdict = judge(case, merge(case.documents))
            counts.update([(case.kind, verdict), ("all", verdict)])
    print(f"{len(chosen):,} everyday documents:\n")
    print("| Kind | Right | Wrong | Needless conflict | True conflict | Git: right | Git: wrong |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for kind in [*dict.fromkeys(case.kind for case in chosen), "all"]:
        row = [*(ours[kind, each] for each in VERDICTS), gits[kind, "right"], gits[kind, "wrong"]]
        print(f"| {kind.capitalize():15} | {' | '.join(f'{count:5,}' for count in row)} |")
    share_wrong = ours["all", "wrong"] / len(chosen)
    gain = ours["all", "right"] / gits["all", "right"]
    print(f"\n{share_wrong:.2%} are clean and wrong, and {gain:.2f} times git's number are right.")
    if gain < cases.TARGET_GAIN_OVER_GIT:
        print(f"The target of {cases.TARGET_GAIN_OVER_GIT} times git's number is **missed**.")
    missed = []
    if share_wrong > cases.MOST_SHARE_WRONG:
        missed.append(f"Over {cases.MOST_SHARE_WRONG:.0%} are clean and wrong.")
    if gain < cases.LEAST_GAIN_OVER_GIT:
        missed.append(f"Under {cases.LEAST_GAIN_OVER_GIT} times git's number are right.")
    return missed


def count_task_lists():
    verdicts = [task_lists.judge(seed, by_generic) for seed in range(TASK_LISTS)]
    right, wrong = verdicts.count("right"), verdicts.count("wrong")
    print(f"Of {TASK_LISTS:,} independent task lists, {right:,} merge and {wrong} are wrong.")
    if wrong or right < task_lists.LEAST_SHARE_MERGED * TASK_LISTS:
        seeds = [seed for seed, verdict in enumerate(verdicts) if verdict != "right"]
        return [f"Too few task lists merge. See the seeds {seeds[:20]}."]
    return []


def show_smallest(chosen, wanted, most):
    shown = Counter()
    for case in sorted(chosen, key=lambda case: (case.kind, len(json.dumps(case.documents)))):
        if shown[case.kind] == most:
            continue
        result = agent_tools.merge_json(*case.documents, preset="generic")
        if _is_of_interest(case, result, wanted):
            shown[case.kind] += 1
            print(f"\n{case.kind}, seed {case.seed}")
            for name, document in zip(("base", "left", "right"), case.documents, strict=True):
                print(f"  {name:7}{json.dumps(document)}")
            print(f"  {'merged':7}{json.dumps(result['merged'])}")
            for conflict in result["conflicts"]:
                print(f"  {conflict['kind']} at {conflict['path']}: {conflict.get('hint', '')}")


def _is_of_interest(case, result, wanted):
    verdict = judge(case, result["merged"])
    if wanted == "checked" and verdict == "needless conflict":
        rules = [{"path": "", "merge": "unchecked"}]
        unchecked = agent_tools.merge_json(*case.documents, preset="generic", rules=rules)
        return judge(case, unchecked["merged"]) == "right"
    return (wanted, verdict) in (("wrong", "wrong"), ("stopped", "needless conflict"))


if __name__ == "__main__":
    main()
