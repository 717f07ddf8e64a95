"""The routes that need no credential: every request that is not a POST to a tool."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import PurePath
from typing import Final, TypeAlias

from agent_tools import __version__
from agent_tools.core.text.writing import write
from agent_tools.pages import openapi, rendering
from agent_tools.pages.deployment import Auth, Deployment
from agent_tools.tools.catalog import Tools
from agent_tools.transport.lambdas import Handler, lambda_handler
from agent_tools.transport.messages import (
    JSON_TYPE,
    Reply,
    Request,
    method_not_allowed,
    not_found,
)
from agent_tools.transport.routes import page_path, routes

View: TypeAlias = Callable[[Deployment], object]
"""Gives the text of a page or an asset, or else a value that is sent as JSON."""

_HEADERS: Final = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",  # a page and its scripts must come from the same release
}
_ASSET_TYPES: Final = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_OAUTH_METADATA_PATH: Final = "/.well-known/oauth-protected-resource"
"""An endpoint's path follows this one, since each endpoint is a resource of its own."""


def public_handler(tools: Tools) -> Handler:
    """Serves the pages and descriptions of these tools and no others."""
    post_routes = {route.path: route for route in routes(tools)}
    # A request's path is only ever a key into these tables, never the name of a file.
    pages: dict[str, View] = {"/": rendering.index_page, "/openapi.json": openapi.document}
    for tool in tools:
        path = page_path(tool)
        pages[path] = pages[f"{path}/"] = partial(rendering.tool_page, tool)
    for file in rendering.ASSETS.iterdir():
        if PurePath(file.name).suffix in _ASSET_TYPES:
            pages[f"/assets/{file.name}"] = _asset(file.name)
    oauth_metadata = {
        _OAUTH_METADATA_PATH + path: partial(_resource_metadata, path)
        for path in ("", *post_routes)
    }

    def respond(request: Request) -> Reply:
        deployment = Deployment.reached_by(request, tools)
        views: dict[str, View] = {"/health": lambda _: {"status": "ok", "version": __version__}}
        if deployment.has_pages:
            views |= pages
        if deployment.auth is Auth.JWT:
            views |= oauth_metadata
        view, route = views.get(request.path), post_routes.get(request.path)
        if not (view or route):
            if (meant := request.path.rstrip("/")) in post_routes:
                return not_found(f"Drop the final slash: POST to {meant}.")
            return _not_found(request, deployment)
        allowed = "GET, HEAD" if view else "POST"
        if request.method == "OPTIONS":
            # API Gateway adds the CORS headers, for the origins that the stack allows.
            return Reply(204, headers={"allow": allowed})
        if view and request.method in ("GET", "HEAD"):
            return _unless_cached(_reply(view(deployment), request.path), request)
        return method_not_allowed(allowed, route.purpose if route else "")

    return lambda_handler("public", respond)


def _asset(name: str) -> View:
    return lambda _: rendering.asset_text(name)


def _reply(content: object, path: str = "") -> Reply:
    """Text is HTML, unless its path ends like an asset's."""
    if not isinstance(content, str):
        return Reply(200, write(content), {"content-type": JSON_TYPE, **_HEADERS})
    kind = _ASSET_TYPES.get(PurePath(path).suffix, "text/html")
    return Reply(200, content.encode(), {"content-type": f"{kind}; charset=utf-8", **_HEADERS})


def _unless_cached(reply: Reply, request: Request) -> Reply:
    """The reply with an ETag, and without its body if the browser has that already."""
    tag = f'"{sha256(reply.body).hexdigest()[:32]}"'
    headers = {**reply.headers, "etag": tag}
    # A proxy that compresses may have made the tag weak, as W/"...", which still matches.
    if tag in request.headers.get("if-none-match", ""):
        return Reply(304, headers=headers)
    return replace(reply, headers=headers)


def _not_found(request: Request, deployment: Deployment) -> Reply:
    if not deployment.has_pages:
        return not_found("This deployment serves no pages.")
    if request.method in ("GET", "HEAD") and "text/html" in request.headers.get("accept", ""):
        return replace(_reply(rendering.not_found_page()), status=404, outcome="not_found")
    return not_found("GET / lists the routes.")


def _resource_metadata(path: str, deployment: Deployment) -> dict[str, object]:
    """Protected-resource metadata (RFC 9728), from which MCP clients learn where to get a token."""
    metadata: dict[str, object] = {
        "resource": deployment.origin + path,
        "resource_name": "Agent Tools",
        "authorization_servers": [deployment.jwt_issuer],
        "bearer_methods_supported": ["header"],
    }
    if deployment.has_pages:
        metadata["resource_documentation"] = f"{deployment.origin}/"
    if deployment.jwt_scopes:  # The RFC forbids an empty list.
        metadata["scopes_supported"] = deployment.jwt_scopes
    return metadata
