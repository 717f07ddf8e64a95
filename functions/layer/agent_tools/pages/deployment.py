"""Where this deployment is and how it checks callers, as the stack tells the pages function."""

import os
from enum import StrEnum
from typing import Final, NamedTuple, Self

from agent_tools.tools.catalog import Tools
from agent_tools.transport.messages import Request, own_origin

AUTH_VARIABLE: Final = "AGENT_TOOLS_AUTH"
"""This variable holds one of `Auth`. If it is unset, calls need no credential."""
JWT_ISSUER_VARIABLE: Final = "AGENT_TOOLS_JWT_ISSUER"
JWT_SCOPES_VARIABLE: Final = "AGENT_TOOLS_JWT_SCOPES"
"""This variable holds the scopes, separated by spaces."""
PAGES_CLOSED_VARIABLE: Final = "AGENT_TOOLS_PAGES_CLOSED"
"""If this variable is set, no page or OpenAPI is served."""


class Auth(StrEnum):
    KEY = "key"
    IAM = "iam"
    JWT = "jwt"
    NONE = "none"

    @property
    def credential(self) -> str | None:
        """What people call the bearer credential, if calls need one."""
        return {Auth.KEY: "key", Auth.JWT: "token"}.get(self)


class Deployment(NamedTuple):
    origin: str
    """Without a custom domain, the origin is read from the request, so it is the caller's text."""
    tools: Tools
    auth: Auth
    region: str
    jwt_issuer: str
    jwt_scopes: list[str]
    has_pages: bool

    @classmethod
    def reached_by(cls, request: Request, tools: Tools) -> Self:
        return cls(
            origin=own_origin(request),
            tools=tools,
            auth=Auth(os.environ.get(AUTH_VARIABLE, Auth.NONE)),
            region=os.environ.get("AWS_REGION", "YOUR_REGION"),
            jwt_issuer=os.environ.get(JWT_ISSUER_VARIABLE, ""),
            jwt_scopes=os.environ.get(JWT_SCOPES_VARIABLE, "").split(),
            has_pages=PAGES_CLOSED_VARIABLE not in os.environ,
        )
