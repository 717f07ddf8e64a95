"""Rules as callers write them."""

from collections.abc import Sequence
from typing import Annotated, Literal, NotRequired, Self, TypeAlias

from pydantic import AfterValidator, Field, model_validator
from typing_extensions import TypedDict

from agent_tools.core import pointers
from agent_tools.core.merge.rule import Kind, Rule
from agent_tools.core.presets import Preset, preset_rules
from agent_tools.tools.shared.arguments import Arguments, AtMost, InvalidPartsError


def _checked_pointer(pointer: str) -> str:
    try:
        pointers.split(pointer)
    except pointers.PointerError as error:
        raise ValueError(f"{error.message}.") from None
    return pointer


Pointer: TypeAlias = Annotated[str, AfterValidator(_checked_pointer)]


def _check_key(merge: Kind, key: str | None, keys: Sequence[str] | None) -> None:
    given = [name for name, value in (("key", key), ("keys", keys)) if value is not None]
    if merge != "keyed" and given:
        raise InvalidPartsError((f"/{given[0]}", f'{merge} has no key. Drop it, or use "keyed".'))
    if merge == "keyed" and not given:
        raise InvalidPartsError(("/key", "Missing. Name the member that identifies elements."))
    if len(given) > 1:
        raise InvalidPartsError(("/keys", "Got key too. Send only one of them."))
    if keys is not None and not keys:
        raise InvalidPartsError(("/keys", 'Got none. Send pointers, like ["/port", "/protocol"].'))


class RuleArgument(Arguments):
    path: Pointer = Field(description="A pointer; * is any token, ** any depth.")
    merge: Kind
    key: str | None = None
    keys: list[Pointer] | None = Field(None, description="Or pointers into an element.")
    unordered: bool = False

    @model_validator(mode="after")
    def _key_goes_with_keyed(self) -> Self:
        _check_key(self.merge, self.key, self.keys)
        if self.unordered and self.merge != "keyed":
            raise InvalidPartsError(("/unordered", "Only keyed takes it. Leave it out."))
        return self

    def rule(self) -> Rule:
        keys = tuple(tuple(pointers.split(pointer)) for pointer in self.keys or ())
        return Rule(self.path, self.merge, self.key, keys, unordered=self.unordered)


class ArrayRuleArgument(Arguments):
    path: Pointer
    merge: Literal["keyed", "set"]
    key: str | None = None

    @model_validator(mode="after")
    def _key_goes_with_keyed(self) -> Self:
        _check_key(self.merge, self.key, None)
        return self

    def rule(self) -> Rule:
        return Rule(self.path, self.merge, self.key)


Rules: TypeAlias = Annotated[
    list[RuleArgument],
    AtMost("rules"),
    Field(
        description="How to merge what several sides changed; the first that fits acts. Arrays: "
        "keyed (by key), set, sequence (by content), append (a log). counter: sums number changes. "
        "text: by lines. members: unites objects that both added. sorted: keeps keys sorted. "
        "atomic: one value. moves: follows moves. max, min, version (semver), delete, left, "
        "right: settle conflicts. counter and append need the true base, or count a change twice."
    ),
]

ArrayRules: TypeAlias = Annotated[
    list[ArrayRuleArgument], AtMost("rules"), Field(description="Older form of rules.")
]


PresetArgument: TypeAlias = Annotated[
    Preset | None,
    Field(description="Rules tried after yours. generic: any document with lists."),
]


def as_rules(rules: Rules, arrays: ArrayRules, preset: Preset | None) -> list[Rule]:
    own = [given.rule() for given in rules] + [given.rule() for given in arrays]
    return [*own, *preset_rules(preset)]


class SuggestedRule(TypedDict):
    path: str
    merge: Kind
    key: NotRequired[str]


def as_suggestion(rule: Rule) -> SuggestedRule:
    suggestion: SuggestedRule = {"path": rule.path, "merge": rule.kind}
    if rule.key is not None:
        suggestion["key"] = rule.key
    return suggestion
