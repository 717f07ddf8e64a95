"""The driver's conflict markers."""

import re
from itertools import product

import pytest

import agent_tools
from agent_tools.core.render.markers import Markers, with_markers
from agent_tools.core.render.pieces import Choice
from tests.core.merge import records
from tests.core.render import commented, commented_documents
from tests.support.exact import dump, load_with_comments
from tests.support.hunks import HUNK, every_way_to_settle, hunks, keeping, pretty

AUTO = [{"path": "/**", "merge": "sequence"}, {"path": "/**", "merge": "members"}]
NAME = re.compile(r'"n\d+"')
STYLES = ["merge", "diff3", "zdiff3"]


def settled_values(texts):
    """What the tool gives for each way to take a side at each conflict."""

    def merge(**options):
        return agent_tools.merge_json(*texts, syntax="jsonc", rules=AUTO, **options)

    paths = [conflict["path"] for conflict in merge()["conflicts"]]
    choices = [[{"path": path, "take": side} for side in ("left", "right")] for path in paths]
    return [load_with_comments(merge(resolutions=[*way])["merged"]) for way in product(*choices)]


def commented_texts(seed):
    return commented.generate(seed, most_edits=10)


def record_texts(seed):
    return [pretty(document) for document in records.generate(seed).documents()]


def check_hunks(texts, marked, may_be_split=False):
    """A mix of the parts of a split conflict is valid, but is no value that the tool offers."""
    ways, allowed = every_way_to_settle(marked), settled_values(texts)
    values = [load_with_comments(text) for text in ways]
    assert (values[0], values[-1]) == (allowed[0], allowed[-1]), texts
    assert may_be_split or all(value in allowed for value in values), texts
    everywhere = set.intersection(*(set(NAME.findall(dump(value))) for value in allowed))
    for text in ways:
        keys = NAME.findall(text)
        assert everywhere <= set(keys), texts
        names = [words.split()[0] for words, _ in commented.read_comments(text)]
        assert (len(keys), len(names)) == (len(set(keys)), len(set(names))), texts
    undisputed = set(commented.read_comments(ways[0])) & set(commented.read_comments(ways[-1]))
    assert all(undisputed <= set(commented.read_comments(text)) for text in ways), texts


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("generate", [commented_texts, record_texts])
def test_keeping_either_side_of_each_hunk_is_valid_and_loses_nothing_else(
    drive, configure_git, generate, style
):
    configure_git("merge.conflictStyle", style)
    counts = []
    for seed in range(STYLES.index(style), 300, len(STYLES)):
        texts = generate(seed)
        status, marked, _ = drive(*texts)
        counts.append(len(hunks(marked)))
        assert status == min(counts[-1], 1)
        check_hunks(texts, marked, may_be_split=(generate, style) == (record_texts, "merge"))
    assert sum(counts) >= 8
    assert generate is record_texts or max(counts) > 1


def test_every_edit_of_a_comment_is_in_the_marked_file(drive):
    for seed in range(100):
        texts = commented_texts(seed)
        marked = drive(*texts)[1]
        base, *sides = ({words for words, _ in commented.read_comments(text)} for text in texts)
        for words in set.union(*sides) - base:
            assert re.search(rf"{words}\b", marked), texts


def test_markers_stand_around_just_the_conflicting_member(drive):
    status, text, err = drive(*({"a": a, "b": b, "c": c} for a, b, c in ("000", "110", "022")))
    assert (status, "/b" in err) == (1, True)
    assert text == (
        '{\n  "a": "1",\n<<<<<<< ours\n  "b": "1",\n=======\n  "b": "2",\n>>>>>>> theirs\n'
        '  "c": "2"\n}\n'
    )


@pytest.mark.parametrize(
    ("key", "hunk"),
    [
        ("a", ("", '  "a": 1,\n')),
        ("b", ("", '  "b": 1,\n')),
        ("c", ('  "b": 0\n', '  "b": 0,\n  "c": 1\n')),
    ],
)
def test_a_neighbour_is_included_only_if_its_comma_differs(drive, key, hunk):
    base = dict.fromkeys("abc", 0)
    _, text, _ = drive(base, {k: 0 for k in base if k != key}, {**base, key: 1})
    assert hunks(text) == [hunk]


@pytest.mark.parametrize("style", STYLES)
def test_any_mix_of_deletes_and_edits_side_by_side_settles_to_valid_json(
    drive, configure_git, style
):
    configure_git("merge.conflictStyle", style)
    fates = [(0, 0), (None, 1), (1, None), (1, 2)]
    for members in product(fates, repeat=3):
        ours, theirs = (
            {key: fate[n] for key, fate in zip("abc", members, strict=True) if fate[n] is not None}
            for n in range(2)
        )
        texts = [pretty(version) for version in (dict.fromkeys("abc", 0), ours, theirs)]
        check_hunks(texts, drive(*texts)[1])


@pytest.mark.parametrize(("length", "expected"), [(4, 1), (5, 2)])
def test_a_long_conflict_is_split_where_the_sides_agree(length, expected):
    texts = [pretty({"a": [end, *range(length), end]}) for end in "blr"]
    marked = with_markers(Choice(*texts), "\n", Markers())
    ways = every_way_to_settle(marked)
    assert (len(hunks(marked)), ways[0], ways[-1]) == (expected, texts[1], texts[2])


def test_two_insertions_stay_whole_however_alike_they_are(drive):
    ours, theirs = ([0, [end, *range(20), end], 1] for end in "lr")
    assert len(hunks(drive([0, 1], ours, theirs)[1])) == 1


def test_a_conflict_in_which_a_line_moved_stays_whole():
    texts = [pretty([first, *range(20), last, 0]) for first, last in ("ab", "cd", "dc")]
    assert len(hunks(with_markers(Choice(*texts), "\n", Markers()))) == 1


def test_any_mix_of_a_split_conflicts_parts_is_valid():
    """The texts have no indentation, so only their brackets tell two lines' depths apart."""
    split = 0
    for seed in range(1_000):
        generator = commented_documents.Generator(seed)
        root = generator.document()
        texts = []
        for _ in range(3):
            texts.append(commented_documents.tidy(root, "").replace("\n", "\n" * (1 + seed % 2)))
            generator.edit(root)
            generator.edit(root)
        marked = with_markers(Choice(*texts), "\n", Markers())
        count = len(hunks(marked))
        split += count > 1
        for _ in range(8 if count > 1 else 0):
            load_with_comments(
                keeping(marked, generator.random.choices(["ours", "theirs"], k=count))
            )
    assert split > 50


def test_a_side_that_empties_a_container_leaves_no_blank_line_in_it(drive):
    texts = [pretty({"a": members}) for members in ({"b": 0}, {}, {"b": 1})]
    assert every_way_to_settle(drive(*texts)[1]) == texts[1:]


def test_markers_follow_the_files_line_ends(drive):
    _, text, _ = drive(*(pretty({"a": n}).replace("\n", "\r\n") for n in range(3)))
    assert text.count("\r\n") == text.count("\n") == 7


def test_a_marker_starts_its_line_in_a_file_without_a_line_end(drive):
    assert drive('{"a":0}', '{"a":1}', '{"a":2}')[1] == (
        '<<<<<<< ours\n{"a":1}\n=======\n{"a":2}\n>>>>>>> theirs\n'
    )


def test_colliding_edits_of_a_comment_are_marked(drive):
    status, text, _ = drive(*(f"// {word}\n{{}}\n" for word in ("old", "ours", "theirs")))
    assert (status, hunks(text)) == (1, [("// ours\n", "// theirs\n")])


@pytest.mark.parametrize(
    ("style", "ours", "base"),
    [
        ("merge", '    "x": 1\n', None),
        ("diff3", '  "a": {\n    "x": 1\n  }\n', '  "a": 0\n'),
        ("zdiff3", '    "x": 1\n', '  "a": 0\n'),
    ],
)
def test_gits_conflict_style_is_obeyed(drive, configure_git, style, ours, base):
    configure_git("merge.conflictStyle", style)
    (hunk,) = HUNK.finditer(drive({"a": 0}, {"a": {"x": 1}}, {"a": {"x": 2}})[1])
    assert (hunk["ours"], hunk["base"]) == (ours, base)


@pytest.mark.parametrize("ending", ["", " is no JSON"], ids=["structural", "by lines"])
def test_markers_take_gits_size_and_labels(drive, configure_git, ending):
    configure_git("merge.conflictStyle", "diff3")
    labels = ["--base-label=1a2b", "--ours-label=HEAD", "--theirs-label=my topic"]
    text = drive(*(f"{n}{ending}\n" for n in range(3)), "--marker-size=3", *labels)[1]
    assert text.splitlines()[::2] == ["<<< HEAD", "||| 1a2b", "===", ">>> my topic"]


def test_a_label_that_an_old_git_left_unfilled_is_the_usual_one(drive):
    assert hunks(drive(0, 1, 2, "--ours-label=%X", "--theirs-label=%Y")[1]) == [("1\n", "2\n")]


def test_a_line_comment_never_swallows_a_bracket_inside_markers(drive):
    status, text, _ = drive("{ //c1\n}\n", "{/*c2*/}\n", '{\n"a":1,\n"b":2, //c1\n}\n')
    assert status == 1
    assert {tuple(load_with_comments(kept)) for kept in every_way_to_settle(text)} == {("a", "b")}
