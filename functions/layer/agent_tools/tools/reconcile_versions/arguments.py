"""The arguments of reconcile_versions, and the checks that span several of them."""

from typing import Annotated, Self, get_args

from pydantic import (
    Field,
    field_validator,
    model_validator,
)

from agent_tools.core.errors import invalid_argument
from agent_tools.core.merge.settling import Resolution, Take
from agent_tools.core.phrases import describe, quote, quote_some
from agent_tools.core.values import ABSENT
from agent_tools.tools.shared.arguments import (
    Arguments,
    ClockArgument,
    Document,
    JsonText,
    at_most,
)
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.documents import SyntaxArgument
from agent_tools.tools.shared.merging import IncludePreview
from agent_tools.tools.shared.options import ResolutionArgument, RuleOptions


class VersionArgument(Arguments):
    id: str
    clock: ClockArgument | None = None
    document: Document = ABSENT


class ReconcileResolution(ResolutionArgument):
    take: Take | None = None
    version: str | None = None

    named_choices = ("version", "take")

    @field_validator("take", mode="before")
    @classmethod
    def _points_to_version(cls, given: object) -> object:
        """merge_json names a side with take, so callers try that here too."""
        if given not in get_args(Take):
            advice = "To take a head's value, send its id as version, and no take."
            raise ValueError(f'Got {describe(given)}. Send "base", "delete" or "both". {advice}')
        return given

    def read(self, index: int, call: Call) -> Resolution:
        if self.version is not None:
            return Resolution(self.path, side=self.version)
        return super().read(index, call)


class _History(Arguments):
    versions: Annotated[list[VersionArgument], at_most("versions")] = Field(
        description="Each has a distinct id, its vector clock and its document (on all or none). "
        "Include their ancestors.",
        json_schema_extra={"minItems": 1},
    )
    base: Document = Field(None, description="In place of clocks: the document that all edited.")
    actor: str | None = Field(None, description="Your actor id, to get next_clock when clean.")
    resolutions: Annotated[list[ReconcileResolution], at_most("resolutions")] = Field(
        default_factory=list,
        description="Decisions: each has a conflict's path, and one of version (a head's id), "
        "take or a new value.",
    )


class ReconcileArguments(RuleOptions, _History):
    include_preview: IncludePreview = True
    json_text: JsonText = False
    syntax: SyntaxArgument = None

    @property
    def has_documents(self) -> bool:
        return self.base is not None or any(each.document is not ABSENT for each in self.versions)

    def check_chosen_versions(self, heads: set[str]) -> None:
        for index, resolution in enumerate(self.resolutions):
            if resolution.version is not None and resolution.version not in heads:
                advice = f"Send one of {quote_some(sorted(heads))}."
                message = f"{quote(resolution.version)} is not a head. {advice}"
                raise invalid_argument(f"/resolutions/{index}/version", message)

    @model_validator(mode="after")
    def _parts_go_together(self) -> Self:
        if not self.versions:
            raise invalid_argument("/versions", "Got none. Send at least one version.")
        ids = set()
        has_clocks, has_documents = self.base is None, self.has_documents
        for index, version in enumerate(self.versions):
            path = f"/versions/{index}"
            if version.id in ids:
                message = f"{quote(version.id)} is given twice. Give each version its own id."
                raise invalid_argument(f"{path}/id", message)
            if has_clocks and version.clock is None:
                advice = "Send a clock with every version, or else base: what they all edited."
                raise invalid_argument(f"{path}/clock", f"Missing. {advice}")
            if not has_clocks and version.clock is not None:
                advice = "Send the base as a version with its clock, or send no clocks."
                raise invalid_argument("/base", f"Got a clock too, at {path}. {advice}")
            if has_documents and version.document is ABSENT:
                or_none = ", or with none" if has_clocks else ""
                message = f"Missing. Send a document with every version{or_none}."
                raise invalid_argument(f"{path}/document", message)
            ids.add(version.id)
        if self.resolutions and not has_documents:
            message = "Versions without documents have no conflicts. Send their documents."
            raise invalid_argument("/resolutions/0/path", message)
        return self
