"""What callers are told about an undecided value: where it is, and what left it undecided."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from agent_tools.core.merge.checks.scopes import Breach, Check
from agent_tools.core.merge.draft import Edit, Part
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.tree import Sides, Source, Undecided
from agent_tools.core.values import ABSENT, MaybeJson

ConflictKind: TypeAlias = Literal[
    "edit_edit", "add_add", "delete_edit", "edit_delete",
    "move_move", "move_delete", "delete_move", "invalid",
]  # fmt: skip


class Conflict(Undecided):
    """The sides changed one value differently."""

    __slots__ = ("check", "edits", "is_obstacle", "place", "reason", "rule")

    depends_on_others = False
    """Whether it is a conflict only for some ways of settling the other conflicts."""

    def __init__(
        self,
        place: Place,
        base: MaybeJson,
        sides: Sides,
        rule: Rule | None = None,
        reason: str | None = None,
        is_obstacle: bool = False,
    ) -> None:
        super().__init__(place.key, base, sides)
        self.place = place
        self.rule = rule
        """The rule that acted here and left the conflict."""
        self.reason = reason
        """Why there is a conflict, if its values alone do not show that."""
        self.is_obstacle = is_obstacle
        """Whether only a resolution may settle it, as `prefer` would drop edits meant to merge."""
        self.check: Check | None = None
        """The check that fails here, if any."""
        self.edits: Sequence[Edit] = ()
        """Edits elsewhere in the tree that are kept or undone as this conflict is settled."""

    @property
    def path(self) -> str:
        return self.place.path()

    @property
    def kind(self) -> ConflictKind:
        """What the first side did, and then what the last one did."""
        first, *_, last = self.sides.values()
        if self.base is ABSENT or (self.stretch and not self.base):
            return "add_add"
        return (
            "delete_edit" if first is ABSENT else "edit_delete" if last is ABSENT else "edit_edit"
        )

    @property
    def can_take_both(self) -> bool:
        return self.stretch is not None

    def pointer(self, source: Source) -> str | None:
        """Where one input has its version, unless it has none or `path` says that already."""
        is_needed = self.place.is_inside_array and self.version(source) is not ABSENT
        return self.place.pointer(source) if is_needed else None

    def take_over(self, edits: Sequence[Edit], breach: Breach) -> None:
        """Makes this conflict also decide edits that would fail a check if some side won it."""
        self.edits = [*self.edits, *edits]
        if not self.check:
            self.check = breach.check
            self.reason = f"{breach.hint} Taking a side also undoes the edits that cause that."


class ConflictOfEdits(Conflict):
    """A conflict between edits in different places.

    The edits are nodes of the merge's tree, but the conflict itself is not.
    """

    can_take_both = True

    def __init__(
        self, place: Place, shown: Mapping[Source, Part], check: Check, reason: str
    ) -> None:
        """`shown` has the part that stands for base, and one for each side that takes part."""
        sides = {name: part.versions[name] for name, part in shown.items() if name is not None}
        super().__init__(place, shown[None].versions[None], sides, None, reason, is_obstacle=True)
        self.check = check
        self.key = None  # This conflict is never a stretch, even if it lies at one.
        self._shown = defaultdict(lambda: shown[None], shown)
        """A side that takes no part is shown at base's part."""

    def version(self, source: Source) -> MaybeJson:
        return self._shown[source].versions[source]

    def pointer(self, source: Source) -> str | None:
        return None if self.version(source) is ABSENT else self._shown[source].place.pointer(source)


class DisputedMove(ConflictOfEdits):
    """The sides disagree on where a value belongs. It has that value's path in base."""

    @property
    def path(self) -> str:
        is_in_a_set = self.place.matched_by and self.place.matched_by.kind == "set"
        return self.place.pointer(None) if is_in_a_set else super().path

    @property
    def kind(self) -> ConflictKind:
        first, *_, last = self.sides.values()
        return (
            "delete_move" if first is ABSENT else "move_delete" if last is ABSENT else "move_move"
        )


class FailedCheck(ConflictOfEdits):
    """Edits that together break a fact. Its path is where the fact breaks if all are kept."""

    kind = "invalid"

    def __init__(
        self,
        breach: Breach,
        edits: Sequence[Edit],
        target: Part | None,
        depends_on_others: bool = False,
    ) -> None:
        parts = [edit.part for edit in edits]
        shown: dict[Source, Part] = {None: min(parts, key=lambda p: p.versions[None] is ABSENT)}
        sides = list(edits[0].sides)
        for side, other in zip(sides, reversed(sides), strict=True):
            # An edit that only this side made says more than one that the sides share.
            if own := [part for part in parts if part.versions[side] != part.versions[None]]:
                shown[side] = min(own, key=lambda p: p.versions[side] == p.versions[other])
        super().__init__((target or parts[0]).place, shown, breach.check, breach.hint)
        self.edits = edits
        self.depends_on_others = depends_on_others
        self.breach = breach
        self.target = target
        """The value at the path, which a resolution may replace."""

    @property
    def path(self) -> str:
        return self.breach.path

    def pointer(self, source: Source) -> str | None:
        """A side's removal is shown by the pointer that the value had in base."""
        part = self._shown[source]
        was_there = part.versions[None] is not ABSENT
        return super().pointer(source) or (part.place.pointer(None) if was_there else None)
