"""Merging comments, so that none that a side wrote is dropped.

A comment stays with the child that follows it. But a side can put a new child in the middle of a
block of comments, or remove the child below a heading. So each comment is first followed from base
into the sides, and gets one anchor: the child that it will precede.

The comments at one place merge by lines. Where they collide, git gets a choice. Anyone else gets
left's comments in that place, and right's new ones are stranded. So are the comments that a side
wrote in a value that does not reach the result. Stranded comments wait until the writer comes to
the next child or closing bracket, and are written before that.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Final, NamedTuple

from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.phrases import quote
from agent_tools.core.render.pieces import Choice, PerInput, Text, choose, concatenate
from agent_tools.core.text.spans import Comment, Container
from agent_tools.core.text.tokens import (
    comment_lines,
    comments_in,
    ends_in_line_comment,
    without_comments,
)


class Comments:
    """The comments of one result. Its methods take what each input has at one place."""

    def __init__(self, exist: bool, mark: bool, effort: Effort) -> None:
        self.exist = exist
        """Whether any input has a comment."""
        self.mark = mark
        """Whether conflicts are to be choices, which git's markers will go around."""
        self.collisions: list[str] = []
        """A message for each place where the sides' changes collide."""
        self.notice: str | None = None
        """A message about the first comment that was stranded."""
        self.stranded: list[tuple[str, int]] = []
        """The comments that have lost their place, and are still to be written.

        One that is to be a choice comes with the number of its side, and any other with 0.
        """
        self._effort = effort

    def merge(self, texts: PerInput[str]) -> str | Choice:
        """Merges texts that hold comments, whitespace and perhaps a key."""
        if not (self.exist and _disagree(texts)):
            return choose(*texts)
        base = texts[0] or ""
        changed = [text for text in _versions(texts) if comment_lines(text) != comment_lines(base)]
        merged = changed[0] if len(changed) == 1 else self._merge_lines(base, changed)
        if merged is not None:
            return merged
        self._note_collision(missing_comments(texts, changed[0]) or comments_in(base) or [""])
        if self.mark:
            return Choice(base, *changed)
        self.strand(texts, changed[0])
        return changed[0]

    def of_winner(self, side: int, texts: PerInput[str]) -> str | Choice:
        """The comments on a value that one side won. They are that side's, if the sides differ."""
        if not _disagree(texts):
            return self.merge(texts)
        kept = texts[side] or ""
        self.strand(texts, kept)
        return kept

    def of_each_side(self, texts: PerInput[str]) -> str | Choice:
        """The comments on a value that is still a choice. Each side's value has its own."""
        return Choice(*(text or "" for text in texts)) if _disagree(texts) else self.merge(texts)

    def strand(self, texts: PerInput[str], kept: str, collides: bool = False) -> None:
        """Strands the comments that a side wrote in `texts`, and that `kept` lacks.

        They collide if another side's edit took their place, and not the settling of a conflict.
        Git then gets a choice of whether to keep them. The value itself is never part of it.
        """
        missing = missing_comments(texts, kept) if self.exist else []
        if not missing:
            return
        self.notice = self.notice or (
            f"The comment {quote(missing[0])} was kept, but the value that it was written for "
            "was not. Check that it is still true"
        )
        is_choice = collides and self.mark
        if is_choice:
            self._note_collision(missing)
        for comment in missing:
            self.stranded.append((comment, is_choice and (1 if comment in (texts[1] or "") else 2)))

    def take_stranded(self, new_line: str, space: str) -> Text:
        """The stranded comments. `space` follows each, unless it needs `new_line` to end it."""
        stranded, self.stranded = self.stranded, []
        self._effort.spend(len(stranded) * len(new_line))
        pieces: list[Text] = []
        for comment, side in stranded:
            text = comment + (new_line if comment.startswith("//") else space)
            pieces.append(Choice(*(text if n == side else "" for n in range(3))) if side else text)
        return concatenate(*pieces)

    def _note_collision(self, comments: list[str]) -> None:
        self.collisions.append(f"The sides' changes collide at the comment {quote(comments[0])}")

    def _merge_lines(self, base: str, sides: list[str]) -> str | None:
        # A patch writes comments too, and should not have to load the merge for that.
        from agent_tools.core.merge.rule import CollisionError
        from agent_tools.core.merge.rules.text import merge_lines

        try:
            merged = merge_lines(base, {text: text for text in sides}, self._effort)
        except (CollisionError, OutOfEffortError):
            return None
        # Lines that merge need not make a comment: one side may have removed the /* and the */.
        is_same_code = without_comments(merged).strip() == without_comments(sides[0]).strip()
        swallows_code = ends_in_line_comment(merged) and not ends_in_line_comment(sides[0])
        return merged if is_same_code and not swallows_code else None


def _disagree(texts: PerInput[str]) -> bool:
    """Whether several sides have this place, and their comments there say different things."""
    return len(set(texts)) > 1 and len({tuple(comment_lines(t)) for t in _versions(texts)}) > 1


def _versions(texts: PerInput[str]) -> list[str]:
    """The different texts that the sides have."""
    return [text for text in dict.fromkeys(texts[1:]) if text is not None]


def missing_comments(texts: PerInput[str], kept: str) -> list[str]:
    """The comments in which a side wrote a line that `kept` lacks."""
    missing: list[str] = []
    base, known = count_lines(texts[0]), set(comment_lines(kept))
    for side in _versions(texts):
        if lacking := (count_lines(side) - base).keys() - known:
            known |= lacking
            missing += [c for c in comments_in(side) if not lacking.isdisjoint(comment_lines(c))]
    return missing


def count_lines(text: str | None) -> Counter[str]:
    """How often each line stands in a text's comments."""
    return Counter(comment_lines(text or ""))


class Anchor(NamedTuple):
    key: Hashable
    """The key of the child that the comments precede."""
    is_leading: bool
    """Whether the comments belong to that child. If not, they are detached."""


END: Final = Anchor(object(), False)
"""The anchor of the comments before the closing bracket."""


class _Anchored(NamedTuple):
    comment: Comment
    written: Anchor
    """Where the comment stands in its own text."""
    anchor: Anchor
    """The same as `written`, but a detached comment passes on to the next child that stays."""


# A side's comment is one of base's if they agree in one of these, which are tried in order.
_LIKENESSES: tuple[Callable[[_Anchored], Hashable], ...] = (
    lambda each: (each.written.key, each.comment.text),  # The side did not touch it.
    lambda each: each.comment.text,  # It now precedes another child.
    lambda each: each.written,  # The side edited it.
)


def anchor_comments(
    inputs: Sequence[Container], stays: Mapping[Hashable, bool]
) -> dict[Anchor, list[list[Comment]]]:
    """For each anchor, the comments that each input has there.

    `stays` has every child's key in the result's order, and whether the child is sure to be there.
    """
    base, *sides = versions = [_anchor_alone(container, stays) for container in inputs]
    origins = [{}, *(_pair(base, side) for side in sides)]
    rank = {key: position for position, key in enumerate(stays)}

    # If both sides put a new child below a comment, the comment goes above the first of the two.
    moved_to: defaultdict[int, list[Anchor]] = defaultdict(list)
    for version, paired in zip(versions, origins, strict=True):
        for index, origin in paired.items():
            if version[index].written != base[origin].written:
                moved_to[origin].append(version[index].anchor)
    for origin, anchors in moved_to.items():
        first = min(anchors, key=lambda anchor: rank.get(anchor.key, len(rank)))
        base[origin] = base[origin]._replace(anchor=first)

    found: defaultdict[Anchor, list[list[Comment]]] = defaultdict(lambda: [[] for _ in inputs])
    for side, (version, paired) in enumerate(zip(versions, origins, strict=True)):
        for index, each in enumerate(version):
            anchor = base[paired[index]].anchor if index in paired else each.anchor
            found[anchor][side].append(each.comment)
    return found


def _anchor_alone(container: Container, stays: Mapping[Hashable, bool]) -> list[_Anchored]:
    """One input's comments in order, anchored without regard to the other inputs."""
    found = [_Anchored(comment, END, END) for comment in reversed(container.last_comments)]
    next_to_stay = END
    for key, child in reversed(container.children.items()):
        if stays.get(key):
            next_to_stay = Anchor(key, False)
        for comment in reversed(child.before.comments):
            written = Anchor(key, comment.is_leading)
            found.append(
                _Anchored(comment, written, written if comment.is_leading else next_to_stay)
            )
    return found[::-1]


def _pair(base: list[_Anchored], side: list[_Anchored]) -> dict[int, int]:
    """For the index of each of a side's comments that base has too, its index in base."""
    origins: dict[int, int] = {}
    for likeness in _LIKENESSES:
        free: defaultdict[Hashable, list[int]] = defaultdict(list)
        for origin in sorted(set(range(len(base))) - set(origins.values()), reverse=True):
            free[likeness(base[origin])].append(origin)
        for index, each in enumerate(side):
            if index not in origins and (candidates := free.get(likeness(each))):
                origins[index] = candidates.pop()
    return origins
