"""The git driver's way out, through git's line merge."""

import pytest

from tests.support.hunks import every_way_to_settle


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
@pytest.mark.parametrize("oddity", ["# é", '"a": "é",'], ids=["not JSON", "duplicate key"])
def test_a_file_that_is_not_plain_json_goes_to_git(drive, oddity, encoding):
    def file(a, z):
        return f'{{\n"a": {a},\n{oddity}\n"z": {z}\n}}\n'.encode(encoding)

    status, data, err = drive(file(0, 0), file(1, 0), file(0, 2))
    assert (status, data) == (0, file(1, 2))
    assert (err.count("\n"), "git merge-file" in err) == (1, True)


def members(*lines):
    return "\n".join(["{", *lines, "}", ""])


TWICE = ['"d": 0,', '"d": 0,', '"m": 0,', '"n": 0,']


@pytest.mark.parametrize(
    ("texts", "objection"),
    [
        (
            [
                members(*TWICE, '"z": 0'),
                members('"k": 1,', *TWICE, '"z": 0'),
                members(*TWICE, '"k": 2,', '"z": 0'),
            ],
            'repeats "k"',
        ),
        (
            [
                members("/* one */", *TWICE, "/* two */", '"z": 0'),
                members("/* one", *TWICE, "/* two */", '"z": 0'),
                members("/* one */", *TWICE, '"z": 0'),
            ],
            "not valid JSON",
        ),
    ],
    ids=["a key twice", "a comment that never ends"],
)
def test_a_clean_line_merge_that_spoils_the_file_is_a_conflict(drive, texts, objection):
    status, text, err = drive(*texts)
    assert (status, objection in err) == (1, True)
    assert every_way_to_settle(text) == texts[1:]


def test_a_binary_file_is_an_error_and_is_left_alone(drive):
    assert drive(b"\0a", b"\0b", b"\0c")[:2] == (2, b"\0b")


@pytest.mark.parametrize("name", ["package-lock.json", "npm-shrinkwrap.json", "packages.lock.json"])
def test_a_lock_file_goes_to_git(drive, name):
    """By member, "dev" would stay on a package that ours needs in production."""
    locks = {}, {"a": {"version": "1"}}, {"a": {"version": "1", "dev": True}}
    status, _, err = drive(*locks, f"--path=app/{name}")
    assert (status, "package manager" in err) == (1, True)
