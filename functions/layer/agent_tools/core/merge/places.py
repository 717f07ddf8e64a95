"""Where in the documents the merge is."""

from agent_tools.core import pointers
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rule_paths import NO_RULES, State
from agent_tools.core.merge.tree import Key, Matched, Path, Source, Stretch


class Place:
    """A position in the documents, with the rules that match there.

    It links to its parent, so that entering a child costs the same at any depth.
    """

    __slots__ = ("is_inside_array", "key", "matched_by", "parent", "rules", "siblings", "token")

    def __init__(
        self,
        rules: State,
        parent: "Place | None" = None,
        siblings: Matched | None = None,
        key: Key = None,
        token: str = "",
        matched_by: Rule | None = None,
    ) -> None:
        self.rules = rules
        """Which rules' paths match here, and which may still match further in."""
        self.parent = parent
        self.siblings = siblings
        """The container that this is a child of, and `key` its key there."""
        self.key = key
        self.token = token
        self.matched_by = matched_by
        """For an element, the rule that matched it."""
        self.is_inside_array: bool = bool(matched_by or (parent and parent.is_inside_array))
        """If so, the path is not the place's pointer in every input."""

    def enter(self, siblings: Matched, key: Key, rule: Rule | None = None) -> "Place":
        token = siblings.token(key)
        matched_by = rule if siblings.is_array else None
        # A set's elements are only names, so not even a counter acts on them.
        rules = NO_RULES if rule and rule.kind == "set" else self.rules.enter(token)
        return Place(rules, self, siblings, key, token, matched_by)

    @property
    def is_stretch(self) -> bool:
        return isinstance(self.key, Stretch)

    def steps(self) -> list["Place"]:
        """The places from just below the root down to this one."""
        steps, place = [], self
        while place.parent:
            steps.append(place)
            place = place.parent
        return steps[::-1]

    def tokens(self) -> list[str]:
        return [step.token for step in self.steps()]

    def path(self) -> str:
        return pointers.join(self.tokens())

    def pattern(self) -> list[str]:
        """The tokens of a rule for this place, in whichever element it occurs."""
        return ["*" if step.matched_by else step.token for step in self.steps()]

    def path_in(self, source: Source) -> Path:
        """The names and indices that lead to this place in one input."""
        return tuple(
            step.siblings.index(step.key, source)
            if step.matched_by and step.siblings
            else step.token
            for step in self.steps()
        )

    def pointer(self, source: Source) -> str:
        """The plain JSON Pointer to this place in one input."""
        return pointers.join(map(str, self.path_in(source)))
