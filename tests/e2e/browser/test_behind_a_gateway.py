"""The pages on a stand-in for a deployment: on a new account, and behind each kind of auth."""

import json
import os
import re
from contextlib import ExitStack

import jwt
import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from playwright.sync_api import expect

from agent_tools.transport.routes import page_path
from tests.e2e.browser.actions import button, copy, editor, merged, press, shell, verdict
from tests.e2e.browser.gateway import gateway_before
from tests.support.handlers import TOOL

SIGNING_KEY = "a dummy key that is long enough for HS256"


@pytest.mark.parametrize("path", ["/", "/mistyped", *map(page_path, TOOL.values())])
def test_a_first_load_makes_at_most_four_requests(path, page, server):
    with gateway_before(server) as gateway:
        page.goto(gateway.url + path, wait_until="networkidle")
    assert 3 <= len(gateway.statuses) <= 4  # A browser need not fetch the icon.
    assert set(gateway.statuses[1:]) == {200}


def test_three_visitors_at_once_fit_a_new_account(browser, server):
    """Over HTTP/1.1 a browser makes six requests at once, so one alone could never pass ten."""
    with gateway_before(server, latency=1) as gateway, ExitStack() as tabs:
        pages = [tabs.enter_context(browser.new_page()) for _ in range(3)]
        for page in pages:
            page.evaluate("url => { location = url }", gateway.url + page_path(TOOL["merge_json"]))
        for page in pages:
            button(page, "Run").click()
            expect(verdict(page)).to_have_text("1 conflict to settle.")
    assert set(gateway.statuses) == {200}


def check_key(request):
    return None if request.headers["authorization"] == "Bearer right" else 403


def check_token(request):
    token = request.headers["authorization"].removeprefix("Bearer ")
    try:
        claims = jwt.decode(token, SIGNING_KEY, ["HS256"])
    except jwt.InvalidTokenError:
        return 401
    return None if claims["scope"] == "tools" else 403


def token(**claims):
    return jwt.encode({"scope": "tools", **claims}, SIGNING_KEY)


@pytest.mark.usefixtures("each_width")
@pytest.mark.parametrize(
    ("auth", "authorize", "refusals", "accepted"),
    [
        ("key", check_key, {"wrong": "Your key is not one of"}, "right"),
        ("jwt", check_token, {token(exp=1): "expired", token(scope="a"): "lacks a scope"}, token()),
    ],
    ids=["key", "jwt"],
)
def test_a_merge_works_with_the_right_credential(
    auth, authorize, refusals, accepted, page, visit, server_with
):
    with gateway_before(server_with(auth), authorize) as gateway:
        visit("merge_json", gateway)
        for credential, explanation in refusals.items():
            page.locator("#credential").fill(credential)
            page.keyboard.press("Enter")
            expect(verdict(page)).to_contain_text(explanation)
        page.locator("#credential").fill(accepted)
        press(page, "Run")
        press(page, "Take left")
        assert merged(page)["release"] == {"stage": "test", "lead": "coder"}


def check_signature(request):
    """Signs the request again with botocore, as IAM would."""
    signed = re.search(
        r"/(?P<region>[^/]+)/execute-api/\S+, SignedHeaders=(?P<names>\S+), Signature=(\w+)",
        request.headers.get("authorization", ""),
    )
    if not signed:
        return 403
    headers = {name: request.headers[name] for name in signed["names"].split(";")}
    again = AWSRequest("POST", request.server.url + request.path, headers, request.body)
    again.context["timestamp"] = headers["x-amz-date"]
    signer = SigV4Auth(Credentials("dummy", "right"), "execute-api", signed["region"])
    text = signer.string_to_sign(again, signer.canonical_request(again))
    return None if signer.signature(text, again) == signed[3] else 403


def test_under_iam_the_copied_command_is_signed_and_carries_the_editors(page, visit, server_with):
    with gateway_before(server_with("iam"), check_signature) as gateway:
        visit("diff_json", gateway)
        expect(button(page, "Run")).to_be_disabled()
        editor(page, "Source").fill("7 // mine")
        editor(page, "Target").fill("7.0")
        command = copy(page, "curl")

        def reply_with(secret):
            keys = {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": secret}
            return json.loads(shell(command, env={"PATH": os.environ["PATH"], **keys}))

        assert reply_with("wrong") == {"message": "Forbidden"}
        assert reply_with("right")["equal"] is True
