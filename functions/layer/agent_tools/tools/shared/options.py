"""The options of a merge, declared once for every tool that merges."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, WithJsonSchema, model_validator

from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.settling import Resolution
from agent_tools.core.presets import Preset, preset_rules
from agent_tools.core.rule_reading import KINDS, read_rule
from agent_tools.core.values import ABSENT
from agent_tools.tools.shared.arguments import Arguments, Document, at_most
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.documents import read_document

_STRING = {"type": "string"}
_RULE_SCHEMA = {
    "type": "object",
    "properties": {
        "path": {**_STRING, "description": "A pointer; * is any token, ** any depth."},
        "merge": {**_STRING, "enum": list(KINDS)},
        "key": _STRING,
        "keys": {"type": "array", "items": _STRING, "description": "Or pointers into an element."},
        "unordered": {"type": "boolean", "default": False},
    },
    "required": ["path", "merge"],
}


def _read_rules(given: list[object]) -> list[Rule]:
    return [read_rule(rule, f"/rules/{index}") for index, rule in enumerate(given)]


class RuleOptions(Arguments):
    preset: Preset | None = Field(
        None,
        description="Rules after yours. generic: any document with lists. log: JSON Lines. "
        "package, npm: package.json.",
    )
    rules: Annotated[
        list[Annotated[Document, WithJsonSchema(_RULE_SCHEMA)]],
        at_most("rules"),
        AfterValidator(_read_rules),
    ] = Field(
        [],
        description="How to merge what several sides changed; the first that fits acts. Arrays: "
        "keyed (by key), set, sequence (by content; unordered keeps all insertions), append (a "
        "log). ordered: the order is the meaning. counter: sums changes. text: by lines. members: "
        "unites new objects. sorted: keys stay sorted. atomic: one value. moves: follows ids. "
        "unchecked: no checks. max, min, version (semver), delete, left, right: settle conflicts. "
        "counter and append need the true base.",
    )
    """Once validated, each is a `Rule`."""

    def all_rules(self) -> list[Rule]:
        """The caller's rules, and then the preset's."""
        return [*self.rules, *preset_rules(self.preset)]


class ResolutionArgument(Arguments):
    path: str
    take: Literal["left", "right", "base", "delete", "both"] | None = None
    value: Document = ABSENT

    named_choices: ClassVar[tuple[str, ...]] = ("take",)
    """The members, besides `value`, that make a choice."""

    @model_validator(mode="after")
    def _makes_one_choice(self) -> Self:
        made = [name for name in self.named_choices if getattr(self, name) is not None]
        # Beside another choice, a null value is a strict client's way to leave it out.
        if self.value is not ABSENT and not (made and self.value is None):
            made.append("value")
        if len(made) != 1:
            got = " and ".join(made) or "only a path"
            choices = ", ".join([*self.named_choices, "value"])
            raise ValueError(f"Got {got}. Send exactly one of: {choices}.")
        return self

    def read(self, index: int, call: Call) -> Resolution:
        if self.take:
            return Resolution.taking(self.path, self.take)
        given = read_document(self.value, f"/resolutions/{index}/value", call, is_part=True)
        return Resolution(self.path, value=given.value, given=given.text)


def read_resolutions(arguments: Sequence[ResolutionArgument], call: Call) -> list[Resolution]:
    return [argument.read(index, call) for index, argument in enumerate(arguments)]


class MergeOptions(RuleOptions):
    """The options of a merge of left and right.

    pydantic lists the fields of a model's last base class first. So a tool that wants its documents
    listed before these options declares them in a class of their own, and names that class last.
    """

    resolutions: Annotated[list[ResolutionArgument], at_most("resolutions")] = Field(
        [], description="Each has a conflict's path, and take or a new value."
    )
    prefer: Literal["left", "right"] | None = Field(
        None, description="Settles the remaining conflicts, dropping the other side's edit."
    )

    def read(self, call: Call) -> Options:
        return Options(self.all_rules(), read_resolutions(self.resolutions, call), self.prefer)
