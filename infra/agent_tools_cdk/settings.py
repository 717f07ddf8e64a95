"""The settings, validated: the construct's arguments, or `context.agent_tools` in cdk.json."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Final, Self, TypedDict

from aws_cdk import RemovalPolicy
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from agent_tools.tools.catalog import TOOLS, tools_named
from agent_tools.transport.routes import Route, routes
from agent_tools_cdk import shapes

CONTEXT_KEY: Final = "agent_tools"


class SettingsError(ValueError):
    """Its message names each setting that is wrong, and how to mend it."""


class Options(TypedDict, total=False):
    """The construct's arguments, for editors and type checkers. `Settings` has their rules."""

    tools: list[str] | None
    auth: shapes.AuthMode
    keys_secret_arn: str | None
    jwt_issuer: str | None
    jwt_audiences: list[str]
    jwt_scopes: list[str]
    domain_name: str | None
    certificate_arn: str | None
    hosted_zone_id: str | None
    allowed_origins: list[str]
    architecture: shapes.Architecture
    memory_mb: int
    rate_limit: float
    burst_limit: int
    reserved_concurrency: int | None
    public_pages: bool
    retain: bool
    log_retention_days: int
    alarm_email: str | None
    alarm_topic_arn: str | None
    tags: dict[str, str]
    permissions_boundary: str | None


class Settings(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)

    tools: shapes.ToolNames | None = None
    auth: shapes.AuthMode = "key"
    keys_secret_arn: shapes.SecretArn | None = None
    jwt_issuer: shapes.Issuer | None = None
    jwt_audiences: list[shapes.Word] = []
    jwt_scopes: list[shapes.Word] = []
    domain_name: shapes.HostName | None = None
    certificate_arn: shapes.CertificateArn | None = None
    hosted_zone_id: shapes.ZoneId | None = None
    allowed_origins: list[shapes.Origin] = []
    architecture: shapes.Architecture = "arm64"
    memory_mb: int = Field(default=1024, ge=128, le=10_240)
    rate_limit: float = Field(default=50, gt=0)
    burst_limit: int = Field(default=100, gt=0)
    reserved_concurrency: int | None = Field(default=None, gt=0)
    public_pages: bool = True
    retain: bool = True
    log_retention_days: shapes.RetentionDays = 30
    alarm_email: shapes.Email | None = None
    alarm_topic_arn: shapes.TopicArn | None = None
    tags: dict[shapes.TagKey, shapes.TagValue] = Field(default={}, max_length=50)
    permissions_boundary: shapes.PolicyArn | None = None

    @property
    def routes(self) -> tuple[Route, ...]:
        return routes(tools_named(self.tools) if self.tools else TOOLS)

    @property
    def removal_policy(self) -> RemovalPolicy:
        """What becomes of the key secret and the log groups when the stack no longer has them.

        Even with `retain`, CloudFormation deletes them if the deploy that made them rolls back.
        None has a fixed name, so one that was kept never stands in the way of a later deploy.
        """
        return RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE if self.retain else RemovalPolicy.DESTROY

    @model_validator(mode="after")
    def _auth_has_its_own_settings_and_no_others(self) -> Self:
        names = ("jwt_issuer", "jwt_audiences", "jwt_scopes")
        given = self._given(*names)
        missing = [name for name in names if name not in given]
        if self.auth == "jwt" and missing:
            raise ValueError(f'"auth": "jwt" also needs {", ".join(missing)}')
        if self.auth != "jwt" and given:
            raise ValueError(f'{", ".join(given)} would be ignored without "auth": "jwt"')
        if self.auth != "key" and self.keys_secret_arn:
            raise ValueError('keys_secret_arn would be ignored without "auth": "key"')
        return self

    @model_validator(mode="after")
    def _a_domain_can_get_a_certificate(self) -> Self:
        given = self._given("certificate_arn", "hosted_zone_id")
        if self.domain_name and not given:
            raise ValueError("domain_name also needs certificate_arn, hosted_zone_id or both")
        if given and not self.domain_name:
            raise ValueError(f"{', '.join(given)} would be ignored without domain_name")
        return self

    def _given(self, *names: str) -> list[str]:
        return [name for name in names if getattr(self, name)]


class StackSettings(Settings):
    stack_name: shapes.StackName = "AgentTools"


def check_options(options: Options) -> Settings:
    try:
        return Settings.model_validate(options)
    except ValidationError as error:
        raise _refusal("the arguments of AgentTools", error, Settings) from None


def read_settings(context: Mapping[str, object]) -> StackSettings:
    place = f"context.{CONTEXT_KEY} in cdk.json"
    if strays := [name for name in StackSettings.model_fields if name in context]:
        raise SettingsError(f"Move {', '.join(strays)} into {place}.")
    if CONTEXT_KEY not in context:
        raise SettingsError(f"The settings are missing: they belong in {place}.")
    given = context[CONTEXT_KEY]
    try:
        if isinstance(given, str):  # as `cdk --context` passes it
            return StackSettings.model_validate_json(given)
        return StackSettings.model_validate(given)
    except ValidationError as error:
        raise _refusal(place, error, StackSettings) from None


def _refusal(place: str, error: ValidationError, model: type[Settings]) -> SettingsError:
    problems = [_explain(problem, list(model.model_fields)) for problem in error.errors()]
    return SettingsError("\n".join(f"Please mend {place}: {problem}" for problem in problems))


def _explain(problem: ErrorDetails, known: list[str]) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        if close := get_close_matches(name, known, n=1):
            return f"{name} is not a setting. Did you mean {close[0]}?"
        return f"{name} is not a setting. These are: {', '.join(known)}."
    message = problem["msg"].removeprefix("Value error, ")
    if not name:
        return f"{message}."
    return f"{name} is {problem['input']!r}. {message[0].upper()}{message[1:]}."
