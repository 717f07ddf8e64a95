"""The arguments of reconcile_versions, and the checks that span several of them."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from agent_tools.core.merge.settling import Resolution
from agent_tools.core.phrases import describe, quote
from agent_tools.core.values import ABSENT
from agent_tools.tools.compare_vector_clocks import ClockArgument
from agent_tools.tools.shared.arguments import (
    Arguments,
    AtMost,
    Document,
    InvalidPartsError,
    JsonText,
)
from agent_tools.tools.shared.merging import IncludePreview
from agent_tools.tools.shared.options import ResolutionArgument, RuleOptions


class VersionArgument(Arguments):
    id: str
    clock: ClockArgument | None = None
    document: Document = ABSENT


class ReconcileResolution(ResolutionArgument):
    take: Literal["base", "delete", "both"] | None = None
    version: str | None = None

    named_choices = ("version", "take")

    @field_validator("take", mode="wrap")
    @classmethod
    def _points_to_version(cls, given: object, check: ValidatorFunctionWrapHandler) -> object:
        """merge_json names a side with take, so callers try that here too."""
        try:
            return check(given)
        except ValidationError as error:
            words = error.errors()[0]["ctx"]["expected"].replace("'", '"')
            advice = "To take a head's value, send its id as version, and no take."
            raise ValueError(f"Got {describe(given)}. Send {words}. {advice}") from None

    def named_choice(self) -> Resolution | None:
        if self.version is not None:
            return Resolution(self.path, side=self.version)
        return super().named_choice()


class _History(Arguments):
    versions: Annotated[list[VersionArgument], AtMost("versions")] = Field(
        description="Each has a distinct id, its vector clock and its document (on all or none). "
        "Include their ancestors.",
        json_schema_extra={"minItems": 1},
    )
    base: Document = Field(None, description="In place of clocks: the document that all edited.")
    actor: str | None = Field(None, description="Your actor id, to get next_clock when clean.")
    resolutions: Annotated[list[ReconcileResolution], AtMost("resolutions")] = Field(
        default_factory=list,
        description="Decisions: each has a conflict's path, and one of version (a head's id), "
        "take or a new value.",
    )


class ReconcileArguments(RuleOptions, _History):
    include_preview: IncludePreview = True
    json_text: JsonText = False

    @property
    def has_clocks(self) -> bool:
        return self.base is None

    @property
    def has_documents(self) -> bool:
        return not self.has_clocks or any(each.document is not ABSENT for each in self.versions)

    @model_validator(mode="after")
    def _parts_go_together(self) -> Self:
        if problem := next(self._problems(), None):
            raise InvalidPartsError(problem)
        return self

    def _problems(self) -> Iterator[tuple[str, str]]:
        if not self.versions:
            yield "/versions", "Got none. Send at least one version."
        ids: set[str] = set()
        has_documents = self.has_documents
        for index, version in enumerate(self.versions):
            path = f"/versions/{index}"
            if version.id in ids:
                advice = "Give each version its own id."
                yield f"{path}/id", f"{quote(version.id)} is given twice. {advice}"
            if self.has_clocks and version.clock is None:
                advice = "Send a clock with every version, or else base: what they all edited."
                yield f"{path}/clock", f"Missing. {advice}"
            if not self.has_clocks and version.clock is not None:
                advice = "Send the base as a version with its clock, or send no clocks."
                yield "/base", f"Got a clock too, at {path}. {advice}"
            if has_documents and version.document is ABSENT:
                or_none = ", or with none" if self.has_clocks else ""
                yield f"{path}/document", f"Missing. Send a document with every version{or_none}."
            ids.add(version.id)
        if self.resolutions and not has_documents:
            advice = "Send their documents."
            yield "/resolutions/0/path", f"Versions without documents have no conflicts. {advice}"
