"""The git driver on real merges, beside `git merge-file` and beside the last release's driver."""

import json
from collections import Counter

import nbformat

from tests.real_data.attempts import HUNK, by_driver
from tests.real_data.merges import SIDES
from tests.support.exact import strip_comments

LEAST_EQUAL_TO_THE_COMMIT = 922
MOST_STOPPED_BY_CHECKS = 2
MOST_GROWTH_OF_MARKED_LINES = 1.05


def as_row(title, merges, attempt_of):
    cells = [title]
    for is_hard in (False, True):
        attempts = [attempt_of(merge) for merge in merges if merge.is_hard == is_hard]
        cells += [sum(each.clean for each in attempts), sum(each.right for each in attempts)]
    return f"| {' | '.join(map(str, cells))} |"


def test_most_merges_equal_their_commit(merges, report):
    rows = [
        "| Merged by | Of 700: clean | Right | Of 526 hard ones: clean | Right |",
        "|---|--:|--:|--:|--:|",
        as_row("`git merge-file`", merges, lambda merge: merge.git),
        as_row("The git driver", merges, lambda merge: merge.driver),
    ]
    report("\n".join(rows))
    lost = [merge.name for merge in merges if merge.git.right and not merge.driver.right]
    report(f"Git gets {len(lost)} right that the driver does not: {', '.join(lost)}")
    assert sum(merge.driver.right for merge in merges) >= LEAST_EQUAL_TO_THE_COMMIT


def test_right_merges_mostly_equal_their_commit_byte_for_byte(merges, report):
    right = [merge for merge in merges if merge.driver.right]
    same_bytes = sum(merge.driver.text == merge.case["committed"] for merge in right)
    report(f"Of {len(right)} right merges, {same_bytes} equal their commit byte for byte.")
    assert same_bytes >= 0.93 * len(right)


def test_checks_rarely_stop_a_right_merge(merges, report):
    stopped = [
        merge.name
        for merge in merges
        if merge.released.right
        and not merge.driver.clean
        and by_driver(merge.case, [{"path": "", "merge": "unchecked"}]).clean
    ]
    report(f"Checks stop {len(stopped)} merges that would be right: {', '.join(stopped)}")
    assert len(stopped) <= MOST_STOPPED_BY_CHECKS


def test_a_clean_result_of_the_last_release_is_the_same_or_a_conflict(merges):
    changed = [
        merge.name
        for merge in merges
        if merge.released.clean and merge.driver.clean and merge.driver.text != merge.released.text
    ]
    assert changed == []


def test_conflicts_stay_narrow(merges, report):
    now = sum(merge.driver.marked_lines() for merge in merges)
    released = sum(merge.released.marked_lines() for merge in merges)
    gits = sum(merge.git.marked_lines() for merge in merges)
    report(f"Lines inside markers: {now:,}; in the last release {released:,}; in git {gits:,}.")
    assert now <= MOST_GROWTH_OF_MARKED_LINES * released


def repeated_keys(text):
    """None if the text is not JSON."""
    repeated = Counter()

    def count(pairs):
        repeated.update(Counter(key for key, _ in pairs) - Counter(dict(pairs).keys()))

    try:
        json.loads(strip_comments(text), object_pairs_hook=count)
    except ValueError:
        return None
    return repeated


def test_no_result_is_broken_json_or_newly_repeats_a_key(merges):
    for merge in merges:
        repeats = [repeated_keys(merge.case[side]) for side in SIDES]
        if merge.driver.clean and None not in repeats[1:]:
            found = repeated_keys(merge.driver.text)
            assert found is not None, merge.name
            assert not found - repeats[1] - repeats[2], merge.name
        if not merge.driver.clean and repeats == [Counter()] * 3:
            for kept in (r"\1", r"\2"):
                assert repeated_keys(HUNK.sub(kept, merge.driver.text)) == Counter(), merge.name


def test_real_lock_files_are_left_to_git(merges):
    locks = [merge for merge in merges if merge.case["path"].endswith("package-lock.json")]
    assert len(locks) == 3
    for merge in locks:
        assert merge.driver.clean == merge.git.clean
        assert HUNK.split(merge.driver.text) == HUNK.split(merge.git.text)


def is_valid_notebook(text):
    """Unlike `nbformat.validate`, this mends nothing, such as a missing id, before it looks."""
    try:
        notebook = json.loads(text)
    except ValueError:
        return False
    return not any(True for _ in nbformat.validator.iter_validate(notebook))


def test_valid_notebooks_merge_into_valid_notebooks(merges, report):
    notebooks = [
        merge
        for merge in merges
        if merge.case["path"].endswith(".ipynb")
        and merge.driver.clean
        and all(is_valid_notebook(merge.case[side]) for side in SIDES)
    ]
    report(f"{len(notebooks)} merges of valid notebooks are clean.")
    assert notebooks
    assert [merge.name for merge in notebooks if not is_valid_notebook(merge.driver.text)] == []
