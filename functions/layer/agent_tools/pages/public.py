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

View: TypeAlias = Callable[[Deployment], Reply]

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
    pages: dict[str, View] = {"/": _html(rendering.index_page)}
    pages["/openapi.json"] = _json(openapi.document)
    for tool in tools:
        path = page_path(tool)
        pages[path] = pages[f"{path}/"] = _html(partial(rendering.tool_page, tool))
    for file in rendering.ASSETS.iterdir():
        if media_type := _ASSET_TYPES.get(PurePath(file.name).suffix):
            pages[f"/assets/{file.name}"] = _asset(file.name, media_type)
    oauth_metadata = {
        _OAUTH_METADATA_PATH + path: _json(partial(_resource_metadata, path))
        for path in ("", *post_routes)
    }

    def respond(request: Request) -> Reply:
        deployment = Deployment.reached_by(request, tools)
        views = {"/health": _json(lambda _: {"status": "ok", "version": __version__})}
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
            return _unless_cached(view(deployment), request)
        return method_not_allowed(allowed, route.purpose if route else "")

    return lambda_handler("public", respond)


def _text(media_type: str, text: str) -> Reply:
    return Reply(200, text.encode(), {"content-type": f"{media_type}; charset=utf-8", **_HEADERS})


def _html(render: Callable[[Deployment], str]) -> View:
    return lambda deployment: _text("text/html", render(deployment))


def _json(build: Callable[[Deployment], object]) -> View:
    headers = {"content-type": JSON_TYPE, **_HEADERS}
    return lambda deployment: Reply(200, write(build(deployment)), headers)


def _asset(name: str, media_type: str) -> View:
    return lambda _: _text(media_type, rendering.asset_text(name))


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
        page = _text("text/html", rendering.not_found_page())
        return replace(page, status=404, outcome="not_found")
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
