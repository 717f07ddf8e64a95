"""The construct. Its functions and routes come from the route table, so a new tool needs no edit.

The ids of its parts make the logical ids of deployed resources: changing one replaces them.
"""

from collections.abc import Mapping
from typing import Unpack

from aws_cdk import Names, Tags
from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_secretsmanager as secretsmanager
from constructs import Construct

from agent_tools.pages.deployment import (
    AUTH_VARIABLE,
    JWT_ISSUER_VARIABLE,
    JWT_SCOPES_VARIABLE,
    PAGES_CLOSED_VARIABLE,
)
from agent_tools.tools.catalog import TOOLS_VARIABLE
from agent_tools.transport.lambdas import DEPLOYMENT_VARIABLE
from agent_tools.transport.messages import ALLOWED_ORIGINS_VARIABLE, DOMAIN_VARIABLE
from agent_tools.transport.routes import MCP_FUNCTION, PUBLIC_FUNCTION
from agent_tools_cdk.alarms import Alarms
from agent_tools_cdk.api import Api
from agent_tools_cdk.auth import create_auth, refuse_generated_secret
from agent_tools_cdk.domain import create_domain
from agent_tools_cdk.functions import Functions
from agent_tools_cdk.settings import Options, Settings, SettingsError, check_options


class AgentTools(Construct):
    """An HTTP API that serves the tools, with its functions, auth, logs and alarms."""

    url: str
    """The base of every route, with no final slash. MCP is at `/mcp`."""
    http_api: gateway.HttpApi
    functions: Mapping[str, lambda_.Function]
    """By name: each tool, `mcp_adapter`, `pages` and, with `key` auth, `authorizer`."""
    keys_secret: secretsmanager.ISecret | None
    """With `key` auth."""
    domain: gateway.DomainName | None
    """With `domain_name`."""

    def __init__(self, scope: Construct, id: str, **options: Unpack[Options]) -> None:
        settings = self._settings = check_options(options)
        super().__init__(scope, id)
        refuse_generated_secret(self, settings)
        # This name goes on metrics, and on the resources that AWS cannot name itself. In the
        # project's own stack it equals the stack's name.
        name = Names.unique_resource_name(
            self, max_length=64, separator="-", allowed_special_characters="-"
        )

        functions = Functions(self, name, settings)
        for function, environment in _environments(name, settings).items():
            functions.add(function, environment)
        auth = create_auth(self, settings, functions)
        self.domain = create_domain(self, settings)
        api = Api(self, name, settings, functions.by_name, auth.authorizer, self.domain)
        Alarms(self, name, settings, api, functions.by_name)

        for key, value in settings.tags.items():
            Tags.of(self).add(key, value)
        if arn := settings.permissions_boundary:
            boundary = iam.ManagedPolicy.from_managed_policy_arn(self, "Boundary", arn)
            iam.PermissionsBoundary.of(self).apply(boundary)

        self.url = f"https://{settings.domain_name}" if self.domain else api.http.api_endpoint
        self.http_api = api.http
        self.functions = functions.by_name
        self.keys_secret = auth.secret

    def grant_invoke(self, grantee: iam.IGrantable) -> iam.Grant:
        """Lets a role or user call every deployed tool, over HTTP and MCP."""
        if self._settings.auth != "iam":
            raise SettingsError(
                f'grant_invoke needs auth="iam": with "{self._settings.auth}", no policy decides '
                "who may call. To share keys, use keys_secret.grant_read."
            )
        arns = [
            self.http_api.arn_for_execute_api("POST", route.path, "$default")
            for route in self._settings.routes
        ]
        return iam.Grant.add_to_principal(
            grantee=grantee, actions=["execute-api:Invoke"], resource_arns=arns
        )


def _environments(name: str, settings: Settings) -> dict[str, dict[str, str]]:
    """The variables of each function that the API routes to."""
    shared = {}
    if settings.tools:
        shared[TOOLS_VARIABLE] = ",".join(settings.tools)
    if settings.domain_name:
        shared[DOMAIN_VARIABLE] = settings.domain_name
    origins = {ALLOWED_ORIGINS_VARIABLE: ",".join(settings.allowed_origins)}
    public: dict[str, str] = {AUTH_VARIABLE: settings.auth}
    if settings.jwt_issuer:
        public[JWT_ISSUER_VARIABLE] = settings.jwt_issuer
        public[JWT_SCOPES_VARIABLE] = " ".join(settings.jwt_scopes)
    if not settings.public_pages:
        public[PAGES_CLOSED_VARIABLE] = "true"
    metrics = {DEPLOYMENT_VARIABLE: name}
    return {
        **{route.function: metrics for route in settings.routes},
        MCP_FUNCTION: shared | origins | metrics,
        PUBLIC_FUNCTION: shared | public,
    }
